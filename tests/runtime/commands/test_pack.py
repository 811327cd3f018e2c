"""`fxloom pack`. Each pack is drawn somewhere else, once the files that it came from are gone."""

import errno
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from folders import contents, paint, pixels
from fxloom._base import gallery
from graphing import graph, node, wire, write
from modelling import SQUARE, SQUARE_UVS, Gltf
from shader_texts import isf_text, main

SIZE = {"size": [8, 8]}
SWAPPING_LUT = "LUT_3D_SIZE 2\n" + "".join(f"{b} {g} {r}\n" for b in "01" for g in "01" for r in "01")


def travels(cli, source, *options, notices=0):
    """Pack `work/`, and give the pack's files and what it draws."""
    assert cli("render", source, *options, "-o", "before.png")[0] == 0
    code, _, errors = cli("pack", source, "-o", "packed")
    assert (code, errors.count("notice")) == (0, notices), errors
    shutil.rmtree("work")
    moved = Path(shutil.move("packed", "far/away"))
    assert cli("render", moved / Path(source).name, *options, "-o", "after.png")[::2] == (0, "")
    assert np.array_equal(pixels("after.png"), pixels("before.png"))
    return set(contents(moved)) - {".fxloom-pack"}, pixels("after.png")[4, 4].tolist()


def test_groups_and_pictures_of_one_name_from_anywhere_are_gathered_once_each(cli, tmp_path):
    for folder, color in {"a": "#f00", "b": "#0f0"}.items():
        paint(f"work/{folder}/art.png", color)
        write(Path(f"work/{folder}/part.json"), graph(it=node("parameter", kind="image", value="art.png")))
    paint("work/ART.png", "#00f")
    nodes = {name: node("group", graph=f"../{name[0]}/part.json") for name in ("a", "again", "b")}
    nodes |= {
        "c": node("texture", file=str(tmp_path / "work/ART.png")),
        "d": node("texture", file="..\\a\\art.png"),
    }
    nodes |= {"ab": node("add", a=wire("a"), b=wire("b")), "all": node("add", a=wire("ab"), b=wire("c"))}
    Path("work/.git").mkdir()
    files, color = travels(cli, write(Path("work/fx/main.json"), graph(SIZE, **nodes)))
    assert (len(files), len({name.lower() for name in files}), color) == (6, 6, [255] * 4)


def test_a_sequence_an_atlas_and_a_lut(cli):
    for number in (1, 2):
        paint(f"work/frames/f_{number:04d}.png", (100 * number, 0, 0))
    paint("work/frames/other.png", "red")
    paint("work/sheets/green.png", "#0f0")
    cell = {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}
    write(Path("work/atlases/a.txt"), {"frames": [cell], "meta": {"image": "../sheets/green.png"}})
    Path("work/swap.cube").write_text(SWAPPING_LUT)
    nodes = {"a": node("texture", file="frames/f_####.png"), "b": node("texture", file="atlases/a.txt")}
    nodes |= {
        "ab": node("add", a=wire("a"), b=wire("b")),
        "it": node("lut", color=wire("ab"), file="swap.cube"),
    }
    files, color = travels(cli, write(Path("work/main.json"), graph(SIZE, **nodes)), "--frame", 1)
    assert (len(files), color) == (6, [0, 255, 200, 255])


def test_an_atlas_that_names_its_sheet_by_an_absolute_path_is_rewritten(cli, tmp_path):
    paint("work/sheets/green.png", "#0f0")
    meta = {"image": str(tmp_path / "work/sheets/green.png")}
    write(Path("work/a.json"), {"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}], "meta": meta})
    found = travels(cli, write(Path("work/main.json"), graph(SIZE, it=node("texture", file="a.json"))))
    assert found == ({"main.json", "assets/a/a.json", "assets/a/green.png"}, [0, 255, 0, 255])


def showing(**nodes):
    """A graph of the node `it`, a model, in front of the camera."""
    return graph(
        SIZE, **nodes, thing=node("object_3d", mesh=wire("it")), view=node("render", objects=[wire("thing")])
    )


def glowing_square(path, texture):
    model = Gltf()
    picture = model.add("textures", source=model.add("images", uri=texture))
    paint = {"pbrMetallicRoughness": {"baseColorTexture": {"index": picture}}, "doubleSided": True}
    material = model.add("materials", **paint, extensions={"KHR_materials_unlit": {}})
    model.add("nodes", mesh=model.mesh(SQUARE, TEXCOORD_0=SQUARE_UVS, mode=5, material=material))
    path.parent.mkdir(parents=True)
    model.save(path, "data/square.bin")
    (path.parent / "data").mkdir()
    (path.parent / "data" / "square.bin").write_bytes(model.binary)


@pytest.mark.parametrize(
    "texture", ["../shared/Skin.png", "{work}/shared/skin.png", "{work}/models/maps/skin.png"]
)
def test_a_model_keeps_its_side_files_also_when_a_group_is_given_it(texture, cli, tmp_path):
    texture = texture.format(work=tmp_path / "work")
    glowing_square(Path("work/models/square.gltf"), texture)
    paint(Path("work/models", texture.replace("Skin", "skin")), "#0f0")
    write(
        Path("work/show.json"),
        showing(file=node("parameter", kind="file"), it=node("model", file=wire("file"))),
    )
    outer = write(
        Path("work/main.json"), graph(SIZE, it=node("group", graph="show.json", file="models/square.gltf"))
    )
    files, (red, green, *_) = travels(cli, outer, notices=int(Path(texture).is_absolute()))
    assert ({Path(name).name for name in files}, len(files)) == (
        {"main.json", "show.json", "square.gltf", "square.bin", "skin.png"},
        5,
    )
    assert green > red + 100


def test_a_muted_model_has_its_material_file_and_a_plug_in_has_what_it_watches(cli, own_nodes):
    from fxloom import node as fx

    @fx.node("Test")
    def swatch(file: Path, color: fx.Color) -> fx.Color:
        fx.watch_file(named := file.parent / file.read_text())
        fx.watch_file(file.parent / "optional.txt")
        return fx.rgba(float(named.read_text()))

    paint("work/skin.png", "red")
    texts = {
        "a.obj": "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
        "a.mtl": "newmtl m\nmap_Kd skin.png\n",
        "index.txt": "level.txt",
        "level.txt": "1",
    }
    for name, text in texts.items():
        Path("work", name).write_text(text)
    nodes = {"off": node("model", file="a.obj") | {"muted": True}, "it": node("swatch", file="index.txt")}
    files, color = travels(cli, write(Path("work/main.json"), graph(SIZE, **nodes)), notices=1)
    assert ({Path(name).name for name in files}, color) == ({*texts, "skin.png", "main.json"}, [255] * 4)


def test_a_shader_keeps_its_vertex_shader_and_the_pictures_that_it_imports(cli):
    paint("work/art/noise.png", "#0f0")
    Path("work/shaders").mkdir()
    code = "varying float red;\n" + main(
        "gl_FragColor = IMG_NORM_PIXEL(art, vec2(0.5)) + vec4(red, 0, 0, 0);"
    )
    Path("work/shaders/a.fs").write_text(isf_text(code, IMPORTED={"art": {"PATH": "../art/noise.png"}}))
    Path("work/shaders/a.vs").write_text("varying float red;\n" + main("isf_vertShaderInit(); red = 1.0;"))
    files, color = travels(
        cli, write(Path("work/main.json"), graph(SIZE, it=node("isf", file="shaders/a.fs")))
    )
    assert (len(files), color) == (4, [255, 255, 0, 255])


def test_a_shader_too_broken_to_tell_its_side_files_is_refused(cli):
    Path("a.fs").write_text('/*{"IMPORTED": }*/')
    code, _, errors = cli("pack", write(Path("a.json"), graph(it=node("isf", file="a.fs"))), "-o", "new")
    assert (code, "a.fs" in errors, Path("new").exists()) == (1, True, False)


def test_a_gallery_graph_takes_its_bundled_files_and_what_is_set(cli):
    paint("mine.png", "red")
    code, printed, _ = cli("pack", "recolor_demo", "--set", "source=mine.png", "-o", "packed", "--json")
    files = contents("packed")
    assert (code, json.loads(printed)["files"][0]) == (0, "packed/recolor_demo.json")
    assert files["assets/hero_mask.png"] == (gallery.folder() / "assets/hero_mask.png").read_bytes()
    assert {"assets/mine.png", "groups/recolor.json"} <= set(files)
    assert not any(b"lib:" in each for name, each in files.items() if name.endswith(".json"))
    assert cli("check", "packed/recolor_demo.json")[0] == 0


@pytest.fixture
def packed(cli):
    def pack(file, name="main", folder="packed"):
        return cli(
            "pack", write(Path(f"work/{name}.json"), graph(it=node("texture", file=file))), "-o", folder
        )

    for name, color in {"a": "red", "b": "blue"}.items():
        paint(f"work/{name}.png", color)
    assert pack("a.png")[0] == 0
    return pack


def test_packing_again_replaces_and_removes_only_the_earlier_pack_s_own_files(packed):
    Path("packed/notes.txt").write_text("mine")
    assert (packed("b.png")[0], packed("b.png", "other")[0]) == (0, 0)
    assert set(contents("packed")) == {".fxloom-pack", "assets/b.png", "main.json", "other.json", "notes.txt"}
    assert (packed("a.png")[0], "assets/b.png" in contents("packed")) == (0, True)


def test_a_file_that_was_edited_or_is_the_original_is_never_replaced(packed):
    Path("packed/main.json").write_text("edited")
    for folder in ("packed", "work"):
        packed("b.png", folder="elsewhere")
        before = contents(folder)
        code, _, errors = packed("b.png", folder=folder)
        assert (
            code,
            "main.json is not an unchanged file from an earlier pack" in errors,
            contents(folder),
        ) == (1, True, before)


@pytest.mark.parametrize(
    ("file", "message"),
    [("c.png", "input 'file': there is no file"), ("f_##.png", "f_##.png"), ("atlas.json", "lost.png")],
)
def test_a_missing_file_is_named_and_nothing_is_written(file, message, packed):
    write(Path("work/atlas.json"), {"frames": [], "meta": {"image": "lost.png"}})
    code, _, errors = packed(file, folder="new")
    assert (code, message in errors, Path("new").exists()) == (1, True, False)


def test_a_model_without_its_buffer_is_refused(cli):
    glowing_square(Path("work/square.gltf"), "skin.png")
    Path("work/data/square.bin").unlink()
    code, _, errors = cli(
        "pack", write(Path("a.json"), showing(it=node("model", file="work/square.gltf"))), "-o", "new"
    )
    assert (code, "square.bin' is missing" in errors, Path("new").exists()) == (1, True, False)


def test_a_full_disk_leaves_the_earlier_pack_as_it_was(packed, monkeypatch):
    before, copy = contents("packed"), shutil.copyfile

    def filling(source, target):
        if Path(source).name == "main.json":
            Path(target).write_text("{")
            raise OSError(errno.ENOSPC, "No space left on device")
        return copy(source, target)

    monkeypatch.setattr(shutil, "copyfile", filling)
    code, _, errors = packed("b.png")
    assert (code, "no space left" in errors, contents("packed")) == (1, True, before)
