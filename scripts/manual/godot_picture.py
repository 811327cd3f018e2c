"""Regenerate the manual's picture of two materials in Godot. It needs what the tests do."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from fxloom._cli import main

ROOT = Path(__file__).parents[2]
_SCENE = """
    clear(960, 480)
    view.msaa_3d = Viewport.MSAA_4X
    add(Camera3D.new(), {"position": Vector3(0, 3, 10), "rotation_degrees": Vector3(-13, 0, 0), "fov": 38})
    add(DirectionalLight3D.new(), {"rotation_degrees": Vector3(-42, -40, 0)})
    var world = Environment.new()
    world.background_mode = Environment.BG_COLOR
    world.background_color = Color("#a9d6f2")
    add(WorldEnvironment.new(), {"environment": world})
    var shape = func(mesh, material, at, size, turn = Vector3.ZERO):
        var place = {"position": at, "scale": size, "rotation_degrees": turn}
        return add(MeshInstance3D.new(), place.merged({"mesh": mesh, "material_override": material}))
    var plane = PlaneMesh.new()
    plane.subdivide_width = 200
    plane.subdivide_depth = 200
    var sea = shape.call(plane, load("ocean_sea.tres"), Vector3(0, 0, -45), Vector3(60, 1, 60))
    sea.material_override.set_shader_parameter("time", 1.0)
    add(load("ocean_sea_mirror.gd").new(), {}, sea)
    var sand = StandardMaterial3D.new()
    sand.albedo_color = Color("#c9b27c")
    shape.call(SphereMesh.new(), sand, Vector3(-4.5, -1.1, 0), Vector3(15, 3, 11)).layers = 1 << 19
    var dots = func(color):
        var material = load("halftone_shading_hero.tres").duplicate()
        material.set_shader_parameter("base_color", color)
        return material
    var yellow = dots.call(Color("#ffd21f"))
    shape.call(TorusMesh.new(), yellow, Vector3(3, 1.5, 0), Vector3.ONE * 1.4, Vector3(60, 0, 20))
    shape.call(SphereMesh.new(), dots.call(Color("#ff7ab0")), Vector3(-3.5, 1.45, 0), Vector3.ONE * 2.2)
    await shot("materials", 3)
"""

if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "tests" / "support"))
    import godot_engine
    from browsing import chromium, serving

    with (
        TemporaryDirectory() as project,
        TemporaryDirectory() as site,
        chromium() as browser,
        serving(site) as url,
    ):
        for graph, object in (("ocean", "sea"), ("halftone_shading", "hero")):
            main(["export", graph, "--material", object, "--target", "godot", "-o", project])
        godot_engine.write_project(Path(project), _SCENE)
        godot_engine.write_page(Path(project), Path(site))
        (page := browser.new_page()).goto(f"{url}/godot.html")
        pixels = godot_engine.pictures_in(godot_engine.lines_of(page))["materials"]
    Image.fromarray(pixels).save(ROOT / "docs" / "images" / "godot.webp", quality=88)
