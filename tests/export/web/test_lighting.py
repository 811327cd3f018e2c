"""Point and spot lights, and an environment, in a browser."""

import fxloom
from browsing import alike, pixels
from graphing import node, wire
from scenes import scene


def test_lights_and_an_environment_look_as_in_a_render(exported, tmp_path):
    content = scene(
        ["ball", "floor", "lamp", "spot"],
        settings={"background": wire("ambient.background")},
        camera=node("camera"),
        ambient=node("environment", intensity=0.3, rotation={"keys": [[0, 0], [1, 120]]}),
        metal=node("metal_roughness", metallic=1, roughness=0.3),
        ball=node("object_3d", color=wire("metal")),
        sheet=node("plane_3d"),
        floor=node("object_3d", mesh=wire("sheet"), position=[0, -0.7, 0]),
        lamp=node("point_light", color="#ff8040", intensity={"keys": [[0, 0], [1, 2]]}, shadows=True),
        spot=node("spot_light", color="#4080ff", intensity=6, shadows=True),
    )
    page, effect = exported(content), fxloom.load(tmp_path / "effect.json")
    assert not alike(effect.render(time=0), effect.render(time=1))
    for time in (0, 1):
        assert alike(pixels(page, time), effect.render(time=time))
