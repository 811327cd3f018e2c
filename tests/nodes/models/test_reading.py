"""What the readers make of glTF, OBJ and FBX files."""

import os
from codecs import BOM_UTF8

import numpy as np
import pytest
from numpy.testing import assert_allclose

from fxloom_nodes.models.formats.reading import read_model
from fxloom_nodes.models.formats.transforms import joint_matrices, skin_geometry
from modelling import SQUARE, TRIANGLE, Gltf, about_z, fbx_arm, png

PICTURE = png([[(255, 0, 0)]])


def resting(model):
    joints = joint_matrices(model.rig, model.rig.rest)
    return [skin_geometry(primitive, joints, model.rig.morph_weights) for primitive in model.primitives]


def corners(geometry, name="positions"):
    return getattr(geometry, name)[geometry.triangles]


def areas(geometry):
    """Each triangle's, as a vector out of its front."""
    a, b, c = corners(geometry).swapaxes(0, 1)
    return np.cross(b - a, c - a) / 2


def only(file, path):
    (geometry,) = resting(read_model(file.save(path)))
    return geometry


@pytest.mark.parametrize("name", ["a.gltf", "a.GLB"])
def test_nodes_place_their_meshes_and_authored_normals_turn_with_them(name, tmp_path):
    file = Gltf()
    child = file.add("nodes", mesh=file.mesh(NORMAL=[(1, 1, 0)] * 3), scale=[2, 1, 1])
    file.add("nodes", children=[child], translation=[0, 0, 5], rotation=about_z(90))
    geometry = only(file, tmp_path / name)
    assert_allclose(corners(geometry)[0], [(0, 0, 5), (0, 2, 5), (-1, 0, 5)], atol=1e-6)
    assert_allclose(geometry.normals, [np.array([-2, 1, 0]) / 5**0.5] * 3, atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_any_matrix_is_kept_and_a_mirror_leaves_the_front_outside(seed, tmp_path):
    matrix, file = np.eye(4), Gltf()
    matrix[:3] = np.random.default_rng(seed).normal(size=(3, 4))
    file.add("nodes", mesh=file.mesh(), matrix=matrix.T.ravel().tolist())
    geometry = only(file, tmp_path / "a.glb")
    assert_allclose(geometry.positions, TRIANGLE @ matrix[:3, :3].T + matrix[:3, 3], atol=1e-5)
    outward = np.linalg.inv(matrix)[2, :3]
    assert areas(geometry)[0] @ outward > 0
    assert_allclose(geometry.normals[0], outward / np.linalg.norm(outward), atol=1e-4)


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
def test_strips_and_fans_face_one_way(mode, order, tmp_path):
    file = Gltf()
    file.add("nodes", mesh=file.mesh(SQUARE, mode=mode, indices=file.array(order, "uint8")))
    assert_allclose(areas(only(file, tmp_path / "a.glb")), [(0, 0, 2)] * 2)


def test_accessors_may_be_interleaved_sparse_and_normalised(tmp_path):
    file = Gltf()
    view = file.view(np.hstack([[(0, 1, 0)] * 3, TRIANGLE]).astype("f4").tobytes(), byteStride=24)
    shape = {"bufferView": view, "componentType": 5126, "type": "VEC3", "count": 3}
    changed = {"bufferView": file.view(b"\2"), "componentType": 5121}
    sparse = {
        "count": 1,
        "indices": changed,
        "values": {"bufferView": file.view(np.float32([0, 7, 0]).tobytes())},
    }
    mesh = file.mesh(
        file.add("accessors", **shape, byteOffset=12, sparse=sparse),
        NORMAL=file.add("accessors", **shape),
        COLOR_0=file.array([(255, 51, 0, 255)] * 3, "uint8", normalized=True),
        TEXCOORD_0=file.array([(-32768, 32767)] * 3, "int16", normalized=True),
    )
    file.add("nodes", mesh=mesh)
    geometry = only(file, tmp_path / "a.glb")
    assert_allclose(geometry.positions, [(0, 0, 0), (1, 0, 0), (0, 7, 0)])
    assert_allclose(
        [*geometry.normals[0], *geometry.colors[0], *geometry.uvs[0]], [0, 1, 0, 1, 0.2, 0, 1, -1, 1]
    )


def test_only_the_default_scene_is_shown_and_lines_get_a_notice(tmp_path):
    file = Gltf()
    for name in ("spare", "shown"):
        mesh = file.add("meshes", primitives=[file.primitive(), file.primitive(mode=1)])
        file.json["scene"] = file.add("scenes", nodes=[file.add("nodes", name=name, mesh=mesh)])
    model = read_model(file.save(tmp_path / "a.glb"))
    assert [primitive.names for primitive in model.primitives] == [("shown",)]
    assert model.notices == ("its points and lines are not drawn",)


def test_a_gltf_material_keeps_its_values_and_samplers(tmp_path):
    file = Gltf()
    texture = file.texture([[(255, 0, 0)]], wrapS=33071, wrapT=33648, magFilter=9728)
    moved = {"KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.25]}}
    pbr = {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6}
    material = file.add(
        "materials",
        pbrMetallicRoughness=pbr | {"baseColorTexture": texture | {"extensions": moved}},
        emissiveFactor=[1, 0.5, 0],
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}},
        alphaMode="MASK",
        alphaCutoff=0.25,
    )
    file.add("nodes", mesh=file.mesh(material=material))
    surface = read_model(file.save(tmp_path / "a.glb")).primitives[0].material
    assert (surface.color, surface.metallic, surface.roughness) == ((0.1, 0.2, 0.3, 0.4), 0.5, 0.6)
    assert (surface.emission, surface.alpha, surface.cutoff) == ((4, 2, 0), "cutout", 0.25)
    assert (surface.unlit, surface.two_sided) == (True, False)
    found = surface.textures["color"]
    assert (found.content, found.wrap, found.filter) == (PICTURE, ("clamp", "mirror"), "nearest")
    assert_allclose(np.array(found.transform) @ (1, 1, 1), (0.25, 0.5))


@pytest.mark.parametrize(
    "uri", ["Maps/old%20oak.png", "Maps\\old oak.png", "maps/OLD OAK.PNG", "./Maps/../Maps/old oak.png"]
)
def test_a_texture_is_found_however_its_path_is_spelt(uri, tmp_path):
    (tmp_path / "Maps").mkdir()
    (tmp_path / "Maps" / "old oak.png").write_bytes(PICTURE)
    file = Gltf()
    texture = {"index": file.add("textures", source=file.add("images", uri=uri))}
    file.add("nodes", mesh=file.mesh(material=file.add("materials", emissiveTexture=texture)))
    path = file.save(tmp_path / "a.gltf")
    path.write_bytes(BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_model(path).primitives[0].material.textures["emission"].content == PICTURE


def test_a_model_is_read_again_only_when_it_or_its_buffer_changes(tmp_path):
    file, buffer = Gltf(), tmp_path / "a.bin"
    file.add("nodes", mesh=file.mesh())
    buffer.write_bytes(file.binary)
    path = file.save(tmp_path / "a.gltf", "a.bin")
    assert read_model(path) is read_model(path)
    buffer.write_bytes((np.float32(TRIANGLE) * 3).tobytes())
    os.utime(buffer, (1, 1))
    assert resting(read_model(path))[0].positions.max() == 3


OBJ = """\
mtllib my materials.mtl
v 0 0 0 1 0.5 0
v 1 0 0 1 0.5 0
v 0 1 0 1 0.5 0
vt 0 0.25
vn 0 3 4
o sign
usemtl wood
f 1/1/1 2/1/1 3/1/1
g pane
usemtl glass
f -3 -2 -1
usemtl ghost
f 1 2 3
"""
MTL = """\
newmtl wood
Kd 0 0 0
map_Kd -s 2 3 1 -o 0.5 0.25 0 -clamp on C:\\Users\\someone\\old oak.png
map_Bump -bm 1.0 old oak.png
newmtl glass
Kd 0.1 0.2 0.3
Ke 1 2 3
d 0.25
Pr 0.125
Pm 0.75
newmtl ghost
d 0
map_Kd absent.png
"""


@pytest.mark.parametrize(("start", "newline"), [(b"", b"\n"), (BOM_UTF8, b"\r\n")])
def test_an_obj_keeps_its_groups_colours_normals_and_materials(start, newline, tmp_path):
    for name, text in (("A.OBJ", OBJ), ("my materials.mtl", MTL)):
        (tmp_path / name).write_bytes(start + text.encode().replace(b"\n", newline))
    (tmp_path / "old oak.png").write_bytes(PICTURE)
    model = read_model(tmp_path / "A.OBJ")
    assert [primitive.names[0] for primitive in model.primitives] == ["sign", "pane", "pane"]
    sign, pane, _ = resting(model)
    assert_allclose([*sign.normals[0], *sign.uvs[0]], [0, 0.6, 0.8, 0, 0.75], atol=1e-6)
    assert_allclose(sign.colors[0], (1, 0.214, 0, 1), atol=1e-3)
    assert_allclose(pane.normals, [(0, 0, 1)] * 3)
    wood, glass, ghost = (primitive.material for primitive in model.primitives)
    oak = wood.textures["color"]
    assert (wood.color, oak.content, oak.wrap) == ((1, 1, 1, 1), PICTURE, ("clamp", "clamp"))
    assert_allclose(np.array(oak.transform) @ (0.1, 1 - 0.2, 1), (0.7, 1 - 0.85))
    assert wood.textures["bump"].content == PICTURE
    assert (glass.color, glass.emission, glass.alpha) == ((0.1, 0.2, 0.3, 0.25), (1, 2, 3), "blend")
    assert (glass.roughness, glass.metallic) == (0.125, 0.75)
    assert (ghost.color[3], ghost.alpha) == (1, "opaque")
    assert model.notices == ("the texture 'absent.png' is missing; the model is drawn without it",)


def test_concave_polygons_are_covered_exactly(tmp_path):
    dart = [(0, 0), (2, 1), (4, 0), (2, 3)]
    horseshoe = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    lines = [f"v {x} {y} 0" for x, y in dart + horseshoe] + ["f 1 2 3 4", "f 5 6 7 8 9 10 11 12"]
    (tmp_path / "a.obj").write_text("\n".join(lines))
    covered = areas(resting(read_model(tmp_path / "a.obj"))[0])[:, 2]
    assert covered.min() >= 0
    assert covered.sum() == 4 + 7


def test_an_fbx_has_the_occlusion_map_of_a_physical_material(tmp_path):
    ids = {"ClassIDa": 0xD00F1E00, "ClassIDb": 0xBE77E500}  # 3ds Max's PBR Material (Metal/Rough).
    kind = "".join(f'P: "3dsMax|{name}", "int", "Integer", "", {id}\n' for name, id in ids.items())
    text = fbx_arm(PICTURE).replace('"lambert"', '"unknown"').replace('P: "Diffuse', f'{kind}P: "Diffuse')
    (tmp_path / "a.fbx").write_text(text.replace('6, "DiffuseColor"', '6, "3dsMax|main|ao_map"'))
    (primitive,) = read_model(tmp_path / "a.fbx").primitives
    assert primitive.material.textures["occlusion"].content == PICTURE


def test_an_fbx_comes_upright_and_in_metres_with_its_texture_skin_morph_and_clip(tmp_path):
    (tmp_path / "a.FBX").write_bytes(BOM_UTF8 + fbx_arm(PICTURE).encode().replace(b"\n", b"\r\n"))
    model = read_model(tmp_path / "a.FBX")
    (primitive,), (geometry,), (clip,) = model.primitives, resting(model), model.rig.clips
    assert_allclose(areas(geometry), [(0, 0, 0.5)] * 2, atol=1e-6)
    assert_allclose(geometry.uvs, geometry.positions[:, :2] * (1, -1) + (0, 1), atol=1e-6)
    assert_allclose(primitive.geometry.weights.sum(axis=1), 1)
    assert (primitive.names, primitive.material.name, primitive.material.color) == (
        ("sleeve",),
        "cloth",
        (1, 1, 1, 1),
    )
    assert primitive.material.textures["color"].content == PICTURE
    assert (clip.name, clip.duration, model.rig.morph_names, model.notices) == ("slide", 1, ("lean",), ())
