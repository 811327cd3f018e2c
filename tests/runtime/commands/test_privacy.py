"""A stranger's graph cannot make `pack` or `export` carry off private files, nor an error quote them."""

import json
import os
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from folders import contents, paint
from graphing import graph, node, wire, write
from modelling import SQUARE, Gltf
from shader_texts import isf_text, main

SIZE = {"size": [4, 4]}
SHARING = pytest.mark.parametrize("command", [("pack",), ("export", "--target", "web")], ids=["pack", "web"])
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
CELL = {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}
WHITE = main("gl_FragColor = vec4(1.0);")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The test's folder is the user's home."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))


def text(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content)


def textured(path, file):
    return write(Path(path), graph(SIZE, it=node("texture", file=file)))


def showing(file):
    nodes = {"model": node("model", file=file), "thing": node("object_3d", mesh=wire("model"))}
    return {**nodes, "it": node("render", objects=[wire("thing")])}


def refusal(cli, command, source, *options):
    code, _, errors = cli(*command, source, "-o", "out", *options)
    assert (code, "nothing was written" in errors, Path("out").exists()) == (1, True, False), errors
    return errors


def shared(cli, command, source, *options):
    code, _, errors = cli(*command, source, "-o", "out", *options)
    assert code == 0, errors
    return contents("out")


ROADS = {
    "texture": ("a_1.png", {"it": node("texture", file="../private/a_1.png")}),
    "parameter": ("a_1.png", {"it": node("parameter", kind="image", value="../private/a_1.png")}),
    "link to a file": ("a_1.png", {"it": node("texture", file="linked.png")}),
    "link to a folder": ("a_1.png", {"it": node("texture", file="linked/a_1.png")}),
    "sequence": ("a_1.png", {"it": node("texture", file="../private/a_##.png")}),
    "linked frame": ("a_1.png", {"it": node("texture", file="f_##.png")}),
    "atlas": ("a_1.png", {"it": node("texture", file="atlas.json")}),
    "group": ("g.json", {"it": node("group", graph="../private/g.json")}),
    "group's picture": ("a_1.png", {"it": node("group", graph="inner.json")}),
    "look-up table": ("a.cube", {"it": node("lut", file="../private/a.cube")}),
    "shader": ("a.fs", {"it": node("isf", file="../private/a.fs")}),
    "vertex shader": ("a.vs", {"it": node("isf", file="plain.fs")}),
    "imported picture": ("a_1.png", {"it": node("isf", file="importing.fs")}),
    "model": ("a.obj", showing("../private/a.obj")),
    "material file": ("a.mtl", showing("far.obj")),
    "model's texture": ("a_1.png", showing("near.obj")),
    "canvas size": (
        "a_1.png",
        {"source": node("parameter", kind="image", value="../private/a_1.png"), "it": node("color")},
    ),
    "end time": (
        "a_1.png",
        {
            "far": node("texture", file="../private/a_1.png"),
            "end_time": node("output", value=wire("far")),
            "it": node("color"),
            "image": node("output", value=wire("it")),
        },
    ),
}


@pytest.fixture
def download():
    """The folder `fx`, whose files lead into the folder `private` in many ways."""
    paint("private/a_1.png", "red")
    write(Path("private/g.json"), graph(it=node("color")))
    text("private/a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    text("private/a.fs", isf_text(WHITE))
    text("private/a.vs", main("isf_vertShaderInit();"))
    text("private/a.obj", TRIANGLE)
    text("private/a.mtl", "newmtl m\nKd 1 0 0\n")
    textured("fx/inner.json", "../private/a_1.png")
    write(Path("fx/atlas.json"), {"frames": [CELL], "meta": {"image": "../private/a_1.png"}})
    text("fx/plain.fs", isf_text(WHITE))
    code = main("gl_FragColor = IMG_NORM_PIXEL(art, vec2(0.5));")
    text("fx/importing.fs", isf_text(code, IMPORTED={"art": {"PATH": "../private/a_1.png"}}))
    text("fx/far.obj", "mtllib ../private/a.mtl\n" + TRIANGLE)
    text("fx/near.obj", "mtllib near.mtl\n" + TRIANGLE)
    text("fx/near.mtl", "newmtl m\nmap_Kd ../private/a_1.png\n")
    for link, name in {
        "linked.png": "a_1.png",
        "f_01.png": "a_1.png",
        "linked": "",
        "plain.vs": "a.vs",
    }.items():
        Path("fx", link).symlink_to(f"../private/{name}")


@SHARING
@pytest.mark.parametrize("road", ROADS)
def test_a_file_from_outside_is_listed_with_the_command_that_permits_it(
    road, command, download, cli, tmp_path
):
    name, nodes = ROADS[road]
    errors = refusal(cli, command, write(Path("fx/g.json"), graph(**nodes)))
    assert f"\n  {tmp_path / 'private' / name}\n" in errors
    program, *offered = shlex.split(errors.splitlines()[-1])
    assert (program, offered[-2:]) == ("fxloom", ["--allow", str(tmp_path / "private")])
    assert cli(*offered)[0] == 0


@pytest.mark.parametrize("target", ["godot", "unity", "isf"])
def test_every_target_refuses_and_force_changes_nothing(target, download, cli):
    refusal(cli, ("export", "--target", target), textured("fx/g.json", "linked.png"), "--force")


def test_a_material_refuses(download, cli):
    nodes = {"skin": node("texture", file="linked.png"), "ball": node("object_3d", color=wire("skin"))}
    source = write(Path("fx/g.json"), graph(**nodes, it=node("render", objects=[wire("ball")])))
    refusal(cli, ("export", "--target", "godot", "--material", "ball"), source)


@SHARING
def test_a_bundled_path_cannot_climb_out(command, download, cli, tmp_path):
    refusal(cli, command, textured("fx/g.json", f"lib:{'../' * 30}{tmp_path}/private/a_1.png"))


@SHARING
@pytest.mark.parametrize("marks", [[".git"], ["project.godot"], ["Assets", "ProjectSettings"]])
def test_the_project_that_holds_the_graph_is_allowed_unless_it_is_the_home_folder(marks, command, cli):
    for root in ("game", "."):
        paint(f"{root}/art/a.png", "red")
        for name in marks:
            text(f"{root}/{name}", "")
    refusal(cli, command, textured("fx/g.json", "../art/a.png"))
    refusal(cli, command, textured("game/fx/g.json", "../../art/a.png"))
    shared(cli, command, textured("game/fx/g.json", "../art/a.png"))


@SHARING
def test_a_graph_in_the_home_folder_takes_only_what_lies_beside_it(command, cli, tmp_path):
    paint("a.png", "red")
    paint("Pictures/a.png", "red")
    refusal(cli, command, textured("g.json", "Pictures/a.png"))
    assert refusal(cli, command, textured("fx/g.json", "../a.png")).endswith(
        f"--allow {tmp_path / 'a.png'}\n"
    )
    shared(cli, command, textured("g.json", "a.png"))


@SHARING
@pytest.mark.parametrize("file", [".a.png", ".cache/a.png", "../.private/a.png", "link.png"])
def test_a_hidden_file_never_leaves(file, command, cli):
    paint(Path("fx", ".a.png" if file == "link.png" else file), "red")
    Path("fx/link.png").symlink_to(".a.png")
    errors = refusal(
        cli, command, textured("fx/g.json", file), "--allow", ".", "--allow", Path("fx", file).parent
    )
    assert ("hidden files are never shared" in errors, "--allow" in errors) == (True, False)


@SHARING
def test_a_project_below_a_hidden_folder_and_the_editor_s_saved_groups_can_leave(command, cli):
    paint(".work/fx/a.png", "red")
    shared(cli, command, textured(".work/fx/g.json", "a.png"))
    group = write(Path(".local/share/fxloom/groups/glow.json").absolute(), graph(it=node("color")))
    source = write(Path("fx/other.json"), graph(SIZE, it=node("group", graph=str(group))))
    shared(cli, command, source, "--allow", group.parent)


@SHARING
def test_what_the_user_sets_is_allowed_with_what_it_needs_from_near_itself(command, download, cli):
    source = write(Path("own/g.json"), graph(SIZE, **showing(None)))
    refusal(cli, command, source, "--set", "model.file=fx/near.obj")
    paint("fx/maps/a.png", "red")
    text("fx/near.mtl", "newmtl m\nmap_Kd maps/a.png\n")
    shared(cli, command, source, "--set", "model.file=fx/near.obj")


@SHARING
def test_setting_one_file_does_not_permit_its_neighbours(command, download, cli):
    paint("private/mine.png", "blue")
    nodes = {"source": node("parameter", kind="image"), "theirs": node("texture", file="../private/a_1.png")}
    source = write(Path("fx/g.json"), graph(**nodes, it=node("add", a=wire("source"), b=wire("theirs"))))
    assert "mine.png\n" not in refusal(cli, command, source, "--set", "source=private/mine.png")


@SHARING
def test_a_model_s_buffer_must_lie_in_its_own_folder_tree(command, cli):
    model = Gltf()
    model.add("nodes", mesh=model.mesh(SQUARE, mode=5))
    Path("fx/models").mkdir(parents=True)
    model.save(Path("fx/models/a.gltf"), "../data.bin")
    Path("fx/data.bin").write_bytes(model.binary)
    source = write(Path("fx/g.json"), graph(SIZE, **showing("models/a.gltf")))
    assert "data.bin (a model's buffers" in refusal(cli, command, source, "--allow", "fx")
    assert cli("render", source, "-o", "a.png")[0] == 0


def test_a_long_list_still_names_every_folder(download, cli, tmp_path):
    for number in range(30):
        paint(f"decoys/{number:02d}.png", "red")
    nodes = {"a": node("texture", file="../decoys/##.png"), "it": node("texture", file="linked.png")}
    errors = refusal(cli, ("pack",), write(Path("fx/g.json"), graph(**nodes)))
    assert (f"30 files in {tmp_path / 'decoys'}\n" in errors, "a_1.png\n" in errors) == (True, True)


def test_a_file_that_is_no_picture_is_not_packed_as_one(cli):
    text("fx/keys.yaml", "key: 1")
    source = write(Path("fx/g.json"), graph(idle=node("texture", file="keys.yaml"), it=node("color")))
    code, _, errors = cli("pack", source, "-o", "out")
    assert (code, "not a picture" in errors, Path("out").exists()) == (1, True, False)


NOTES = node("parameter", kind="file", value="notes.png")
UNREAD = {
    "no wire": {"idle": NOTES},
    "a picture with no wire": {"idle": node("parameter", kind="image", value="notes.png")},
    "only rerouted": {"idle": NOTES, "on": node("reroute", value=wire("idle"))},
    "wired to a node that takes no file": {
        "idle": NOTES,
        "on": node("output", value=wire("idle")),
        "image": node("output", value=wire("it")),
    },
    "a group's idle input": {"call": node("group", graph="inner.json", idle="notes.png", art="art.png")},
    "a sample for no file of the graph": {
        "mask": node("parameter", kind="image", sample="art.png", sample_for="notes.png"),
        "soft": node("blur", image=wire("mask")),
    },
    "a replaced default": {"call": node("group", graph="inner.json", art="art.png")},
}


@pytest.mark.parametrize("case", UNREAD)
def test_a_file_that_no_node_reads_is_not_packed(case, cli):
    paint("fx/notes.png", "blue")
    paint("fx/art.png", "red")
    inner = {
        "idle": node("parameter", kind="image"),
        "art": node("parameter", kind="image", value="notes.png"),
    }
    write(Path("fx/inner.json"), graph(**inner))
    source = write(Path("fx/g.json"), graph(SIZE, **UNREAD[case], it=node("texture", file="art.png")))
    files = shared(cli, ("pack",), source)
    assert [name for name in files if name.startswith("assets")] == ["assets/art.png"]
    assert not any(b"notes" in content for content in files.values())
    assert cli("render", "out/g.json", "-o", "a.png")[0] == 0


SECRETS = [
    "hunter2 is the password\n",
    "8675309 hunter2\n",
    "a,hunter2\n1,2,hunter2\n",
    '{"hunter2": 1, "hunter2": 2}',
    '{"format": "hunter2"}',
    '{"pin": 8675309e999}',
]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_error_quotes_a_file_of_another_format(secret, cli):
    for name in ("secret", "secret.json", "secret.obj", "secret.gltf", "secret.tga", "plain.vs"):
        text(name, secret)
    text("plain.fs", isf_text(WHITE))
    readers = [node("group", graph="secret"), node("isf", file="plain.fs")]
    readers += [node(type, file="secret") for type in ("lut", "isf", "texture", "model")]
    readers += [node("texture", file=f"secret.{suffix}") for suffix in ("json", "tga")]
    readers += [node("model", file=f"secret.{suffix}") for suffix in ("obj", "gltf")]
    calls = [("check", write(Path(f"{at}.json"), graph(it=each))) for at, each in enumerate(readers)]
    calls += [("pack", call[1], "-o", "out") for call in calls]
    calls += [("render", "stars", "--take", "secret", "-o", "a.png")]
    calls += [("batch", "stars", "--table", "secret", "-o", "{name}.png")]
    for call in calls:
        code, printed, errors = cli(*call)
        said = (printed + errors).replace(str(Path.cwd()), "")
        assert (code != 0, "hunter2" in said.lower(), "8675309" in said) == (True, False, False), said


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: Path(path).symlink_to(os.devnull)] if os.name == "posix" else []
)
def test_a_pipe_or_a_device_is_refused_at_once(make, cli):
    make("pipe.json")
    write(Path("atlas.json"), {"frames": [CELL], "meta": {"image": "pipe.json"}})
    readers = [node("group", graph="pipe.json"), node("texture", file="atlas.json")]
    for each in [*readers, *(node(type, file="pipe.json") for type in ("lut", "isf", "texture", "model"))]:
        source = write(Path("g.json"), graph(it=each))
        for call in (["check"], ["pack", "-o", "out"], ["export", "--target", "web", "-o", "out"]):
            assert cli(*call, source)[0] == 1
    assert cli("render", "stars", "--take", "pipe.json", "-o", "a.png")[0] == 1
    assert cli("batch", "stars", "--table", "pipe.json", "-o", "a.png")[0] == 1
    write(Path("g.json"), graph(SIZE, it=node("color")))
    write(Path("approved/shots.json"), {"g": {"take": "../pipe.json"}})
    code, printed, _ = cli("test", "--json")
    assert (code, ["not a regular file" in shot["reason"] for shot in json.loads(printed)["shots"]]) == (
        1,
        [True],
    )


@pytest.mark.parametrize("target", ["godot", "unity", "isf"])
def test_a_user_s_words_stay_text_in_a_readme(target, cli):
    words = "<script>x</script> ![a](b) [c](d) *e* _f_ `g` ~~h~~ | &amp; i_j"
    nodes = {words: node("parameter", value=0.5), "level": node("parameter", value=0.5, help=words)}
    content = graph(SIZE, **nodes, it=node("add", a=wire(words), b=wire("level"))) | {"description": words}
    readme = shared(cli, ("export", "--target", target), write(Path("g.json"), content))["README.md"]
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(readme.decode())
    cells = [
        [(each.type, each.content) for each in token.children]
        for token in tokens
        if "script&" in token.content
    ]
    assert cells == [[("text", words)]] * 2
