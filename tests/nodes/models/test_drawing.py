"""What a model's parts, materials and textures look like in a render."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose

from fxloom._render.renderer import Renderer
from graphing import graph, node, request_for, to_linear, wire
from modelling import SQUARE, SQUARE_UVS, Gltf, png

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


def scene(path, canvas=None, color="material", **objects):
    """The square from −1 to 1, seen from the front, with no light."""
    objects = objects or {"thing": node("object_3d", mesh=wire("file"), color=wire(color))}
    drawn = [wire(id) for id, each in objects.items() if each["type"] == "object_3d"]
    return graph(
        {"size": [8, 8]} if canvas is None else canvas,
        file=node("model", file=str(path)),
        material=node("material"),
        eye=node("orthographic_camera", position=[0, 0, 5], size=2),
        **objects,
        seen=node("render", camera=wire("eye"), objects=drawn, smooth_edges=False),
    )


def square(file, uvs=SQUARE_UVS, **material):
    file.add(
        "nodes", mesh=file.mesh(SQUARE, mode=5, TEXCOORD_0=uvs, material=file.add("materials", **material))
    )
    return file


def textured(texture, **more):
    return {"pbrMetallicRoughness": {"baseColorTexture": texture, **more}}


def corners(content):
    return request_for(content).draw(0)[0][1::5, 1::5]


def test_a_texture_lies_upright_and_does_not_size_the_canvas(tmp_path):
    file = Gltf()
    texture = file.texture(QUARTERS, wrapS=33071, wrapT=33071)
    path = square(file, **textured(texture)).save(tmp_path / "a.glb")
    assert_allclose(corners(scene(path))[..., :3], np.divide(QUARTERS, 255), atol=0.01)
    assert request_for(scene(path, canvas={})).size == (1024, 1024)


def test_each_way_wraps_as_its_sampler_says_after_the_transform(tmp_path):
    file = Gltf()
    moved = {"extensions": {"KHR_texture_transform": {"offset": [1, 1]}}}
    texture = file.texture(QUARTERS, wrapS=33648, wrapT=33071, magFilter=9728) | moved
    found = corners(scene(square(file, **textured(texture)).save(tmp_path / "a.glb")))
    assert_allclose(found[..., :3] * 255, [[WHITE, BLUE]] * 2, atol=1)


@pytest.mark.parametrize(("mode", "left"), [("OPAQUE", (0.216, 0, 0, 1)), ("MASK", (0, 0, 0, 0))])
def test_a_texture_s_alpha_counts_only_where_the_material_says_so(mode, left, tmp_path):
    file = Gltf()
    texture = file.texture([[(128, 0, 0, 0)] * 2 + [(0, 255, 0, 255)] * 2])
    path = square(file, **textured(texture), alphaMode=mode).save(tmp_path / "a.glb")
    assert_allclose(corners(scene(path))[0], [left, (0, 1, 0, 1)], atol=0.01)


def test_maps_of_numbers_are_read_as_they_are_stored(tmp_path):
    file = Gltf()
    texture = file.texture([[(218, 218, 128)]], magFilter=9728)
    pbr = {"metallicRoughnessTexture": texture, "metallicFactor": 0.5}
    path = square(file, pbrMetallicRoughness=pbr, normalTexture=texture).save(tmp_path / "a.glb")
    found = [corners(scene(path, color=f"material.{port}"))[0, 0, :3] for port in ("metallic", "normal")]
    assert_allclose(found, [[0.251] * 3, (0.707, 0.707, 0)], atol=0.01)


def test_an_occlusion_map_dims_the_ambient_light_by_its_red_its_strength_and_its_own_uvs(tmp_path):
    file = Gltf()
    texture = file.texture(QUARTERS, magFilter=9728) | {"texCoord": 1, "strength": 0.75}
    material = file.add("materials", occlusionTexture=texture, pbrMetallicRoughness={"metallicFactor": 0})
    uvs = {"TEXCOORD_0": SQUARE_UVS, "TEXCOORD_1": [(1 - u, v) for u, v in SQUARE_UVS]}
    file.add("nodes", mesh=file.mesh(SQUARE, mode=5, material=material, **uvs))
    path, expected = file.save(tmp_path / "a.glb"), [[0.25, 1], [1, 0.25]]
    assert_allclose(corners(scene(path, color="material.occlusion"))[..., 0], expected, atol=0.01)
    content = scene(path, thing=node("object_3d", mesh=wire("file")), dark=node("sun", intensity=0))
    content["nodes"]["seen"]["inputs"]["sun"] = wire("dark")
    shaded = corners(content)[..., 0]
    assert_allclose(shaded / shaded.max(), expected, atol=0.01)


def test_a_part_is_picked_by_its_name_or_its_material_s_and_coloured_anew(tmp_path):
    file = Gltf()
    paint = [file.add("materials", name=name) for name in ("steel", "brass")]
    for name, place, material in (("a", (-0.5, 0.5), 0), ("b", (0.5, 0.5), 0), ("c", (-0.5, -0.5), 1)):
        mesh = file.mesh(SQUARE, mode=5, material=paint[material])
        file.add("nodes", name=name, mesh=mesh, translation=[*place, 0], scale=[0.5] * 3)
    path, renderer = file.save(tmp_path / "a.glb"), Renderer(all_live=True)
    for name, reds in (("b", [[0, 1], [0, 0]]), ("Steel", [[1, 1], [0, 0]]), ("", [[1, 0], [0, 0]])):
        content = scene(
            path,
            pick=node("pick_part", mesh=wire("file"), name=name),
            picked=node("object_3d", mesh=wire("pick"), color="#ff0000"),
            others=node("object_3d", mesh=wire("pick.rest"), color="#0000ff"),
        )
        found = request_for(content, renderer).draw(0)[0][1::5, 1::5]
        assert_allclose(found[..., 0], reds, atol=0.01)
        assert_allclose(found[..., 0] + found[..., 2], [[1, 1], [1, 0]], atol=0.01)


def test_a_missing_or_damaged_texture_is_a_notice_until_its_file_is_mended(tmp_path):
    file, picture, renderer = Gltf(), tmp_path / "skin.png", Renderer()
    texture = {"index": file.add("textures", source=file.add("images", uri="skin.png"))}
    path = square(file, **textured(texture, baseColorFactor=[1, 1, 0, 1])).save(tmp_path / "a.gltf")
    sound = png([[(128, 0, 0)]])
    stages = [
        (None, "a.gltf: the texture 'skin.png' is missing", (1, 1, 0)),
        (sound[:40], "the texture 'skin.png' cannot be read: the PNG file is damaged", (1, 1, 0)),
        (sound, None, to_linear([128 / 255, 0, 0])),
    ]
    for when, (content, notice, color) in enumerate(stages):
        if content:
            picture.write_bytes(content)
            os.utime(picture, (when, when))
        made = request_for(scene(path), renderer)
        assert [each.message[: len(notice)] for each in made.notices] == [notice] * bool(notice)
        assert_allclose(made.draw(0)[0][4, 4], (*color, 1), atol=0.01)
