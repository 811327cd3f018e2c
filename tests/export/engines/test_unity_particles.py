"""3D particles on the stand-in for Unity: their pictures, and how a game moves, plays and stops them."""

import numpy as np
import pytest

import effect_cases as cases
from browsing import alike
from effect_cases import BURST_SECONDS, MISSILE_LIFETIME, MISSILE_ROTATION, flight_path
from unity_project import Project
from world_cases import RATE
from world_stages import played, rendered, unity_stage, vector

BACKGROUND = (51, 102, 153)
PITCH, YAW, ROLL = MISSILE_ROTATION
TIMES = np.arange(0, 0.8, 1.7 / RATE).round(4).tolist()
"""A frame takes more than a step."""
SCENES = {
    "burst": unity_stage("BurstItObject")
    + """
    int ends = 0;
    it.finished.AddListener(() => ends++);
    it.time = 0.701f;
    Frames(8);
    Shot3D("bounced");
    it.playing = true;
    while (ends == 0 && it.time < 9) Frames(1, 0.05f);
    Report("end", it.time);
    int draws = Draws;
    Shot3D("ended", 0.05f);
    Report("afterwards", new[] { ends, Draws - draws });
    it.Play();
    (it.playing, it.time) = (false, 0.451f);
    Frames(5);
    Shot3D("again");
    (it.playing, it.destroyWhenFinished) = (true, true);
    Frames(20, 0.05f);
    Report("destroyed", it == null);
    """,
    "missile": unity_stage("MissileItObject")
    + f"""
    it.transform.localRotation = Quaternion.Euler({-PITCH}, {-YAW}, {ROLL});
    foreach (var (time, place) in new[] {{ {", ".join(f"({t}f, {vector(flight_path(t))})" for t in TIMES)} }})
    {{
        (it.time, it.transform.position) = (time, place);
        Frames();
    }}
    Shot3D("flying");
    float stopped = it.time;
    it.Stop();
    it.playing = true;
    Frames(5, 0.05f);
    Shot3D("stopped", 0.05f);
    while (!it.Idle && it.time < 9) Frames(1, 0.05f);
    Report("waited", it.time - stopped);
    Report("lit", it.Lights[0].enabled);
    it.Play();
    Frames(60, 0.05f);
    Report("garbage", Garbage(20, 0.05f));
    """,
    "haze": unity_stage("HazeItObject")
    + """
    new GameObject().AddComponent<HazeFloorObject>();
    (camera.backgroundColor, it.time) = (Color.black, 0.101f);
    Shot3D("soft");
    Report("has depth", camera.depthTextureMode == DepthTextureMode.Depth);
    """,
    "self-test": "Fxloom.BurstItObject.SelfTest.Run();",
}


@pytest.fixture(scope="module")
def project(second_tier, tmp_path_factory):
    made = Project(tmp_path_factory.mktemp("unity"))
    made.export(cases.burst(), "--object", "it", name="burst")
    made.export(cases.missile(False), "--object", "it", name="missile")
    for name in ("it", "floor"):
        made.export(cases.haze(), "--object", name, name="haze")
    return made.build(SCENES)


def test_a_burst_matches_its_render_and_ends_by_itself(project):
    shown = played(project, "burst")
    assert alike(shown["bounced"], rendered(cases.burst(), time=0.701))
    assert alike(shown["again"], rendered(cases.burst(), time=0.451))
    assert BURST_SECONDS <= shown["end"] <= BURST_SECONDS + 0.051
    assert shown["afterwards"] == [1, 0]
    assert (shown["ended"] == BACKGROUND).all()
    assert shown["destroyed"]


def test_what_a_moving_object_emits_stays_behind_and_dies_down_when_it_is_stopped(project):
    shown = played(project, "missile")
    assert alike(shown["flying"], rendered(cases.missile(True), time=TIMES[-1]))
    white, red = ((shown["stopped"] == color).all(axis=2) for color in ((255, 255, 255), (255, 0, 0)))
    assert 0 < white.sum() < (shown["flying"] == 255).all(axis=2).sum() * 0.7
    assert not red.any()
    assert MISSILE_LIFETIME <= shown["waited"] <= MISSILE_LIFETIME + 0.11
    assert not shown["lit"]
    assert shown["garbage"] == 0


def test_a_particle_is_soft_against_the_game_s_floor_and_hidden_by_it(project):
    shown = played(project, "haze")
    assert alike(shown["soft"], rendered(cases.haze(), time=0.101))
    assert shown["has depth"]


def test_the_self_test_waits_for_particles_to_be_born(project):
    results = project.run("self-test")["self-test"]
    assert not results.errors, results.errors[0]
    assert "passed" in results.logs[0]
