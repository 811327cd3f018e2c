"""The start of a test's script in each engine: the camera and the sun of `world_cases`, and an export."""

from graphing import effect
from world_cases import EYE, FIELD_OF_VIEW, SIZE, SUN, TARGET


def godot_stage(eye=EYE, target=TARGET):
    return f"""
    clear{SIZE}
    var camera = add(Camera3D.new(), {{"fov": {FIELD_OF_VIEW}, "near": 0.1, "far": 2000}})
    camera.look_at_from_position(Vector3{eye}, Vector3{target})
    var sun = add(DirectionalLight3D.new(), {{"light_energy": 0.8}})
    sun.look_at(-Vector3{SUN})
    var it = add(load("effect_it.tscn").instantiate(), {{"playing": false}})
    """


def vector(point):
    """A point of the graph's world in Unity's."""
    x, y, z = point
    return f"new Vector3({x}f, {y}f, {-z}f)"


def unity_stage(component, eye=EYE, target=TARGET):
    return f"""
    Clear{SIZE};
    var camera = Camera.main;
    (camera.orthographic, camera.fieldOfView) = (false, {FIELD_OF_VIEW});
    (camera.nearClipPlane, camera.farClipPlane) = (0.1f, 2000);
    camera.backgroundColor = new Color32(0x33, 0x66, 0x99, 255);
    var rotation = Quaternion.LookRotation({vector(target)} - {vector(eye)}, Vector3.up);
    camera.transform.SetPositionAndRotation({vector(eye)}, rotation);
    var sun = RenderSettings.sun = new GameObject().AddComponent<Light>();
    (sun.intensity, sun.transform.rotation) = (0.8f, Quaternion.LookRotation(-{vector(SUN)}, Vector3.up));
    RenderSettings.ambientMode = UnityEngine.Rendering.AmbientMode.Trilight;
    RenderSettings.ambientSkyColor = new Color(0.236f, 0.3195f, 0.4857f, 1).gamma;
    RenderSettings.ambientGroundColor = new Color(0.1029f, 0.0819f, 0.0683f, 1).gamma;
    var it = new GameObject().AddComponent<{component}>();
    it.playing = false;
    """


def played(project, name, **options):
    results = project.run(name, **options)[name]
    assert not results.errors, results.errors[0]
    return {title: pixels[..., :3] for title, pixels in results.shots.items()} | results.reports


def rendered(content, **values):
    return effect(content).render(**values)[..., :3]
