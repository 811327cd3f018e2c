"""Each fault gets one clear message, the right exit code and no traceback, and spoils no file."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from fxloom._base.errors import SourceLocation
from fxloom._base.paths import locate
from fxloom._document import model
from fxloom._render.check import check
from graphing import graph, node, sprite, wire, write

SMALL = {"size": [4, 4]}
HEAD = '{"format": "fxloom", "version": 1, '


def small(**nodes):
    return graph(SMALL, **nodes)


def adding(**inputs):
    return small(it=node("add", **inputs))


def chain(length):
    return {f"n{index}": node("add", a=wire(f"n{index - 1}") if index else 0) for index in range(length)}


FAULTS = {
    "empty": ("", "broken JSON at line 1, column 1: the file is empty"),
    "cut short": (HEAD + '\n"nodes": {', "line 2, column 11: the file ends too early"),
    "missing comma": ('{\n  "format": "fxloom"\n  "version": 1}', "line 3, column 3: expecting ','"),
    "spare comma": (HEAD + '"nodes": {},\n}', "an extra comma"),
    "comment": ("{\n  // mine\n}", "line 2, column 3: JSON has no comments"),
    "curly quotes": ("{“format”: 1}", "line 1, column 2: JSON needs straight double quotes"),
    "backslash": (HEAD + r'"file": "art\hero.png"}', "a backslash must be doubled"),
    "latin-1": (b'{\n"description": "h\xe9ros"}', "line 2 is not UTF-8"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not UTF-8"),
    "nested": ("[" * 100_000, "nested too deeply"),
    "NaN": (HEAD + '"NaN": "\\" NaN",\n"x": NaN}', "line 2, column 6: NaN is not a finite number"),
    "overflow": (HEAD + '"x": 1e999}', "1e999 is not a finite number"),
    "digits": (HEAD + '"x": ' + "9" * 5000 + "}", "too many digits"),
    "twice": (HEAD + '"nodes": {"a": {}, "a": {}}}', "the key 'a' is given twice"),
    "a list": ("[]", "must be a JSON object"),
    "other JSON": ('{"name": "package"}', "not an fxloom graph"),
    "other format": ('{"format": "FXLOOM"}', 'its format is "FXLOOM", and it needs "format": "fxloom"'),
    "fenced": ("```json\n{}\n```", "line 1, column 1: leave out the ``` lines"),
    "no version": ('{"format": "fxloom", "nodes": {}}', '"version" must be a number'),
    "newer": ('{"format": "fxloom", "version": 3}', "format version 3, and this fxloom reads up to 2"),
    "no nodes": (HEAD + '"node": {}}', 'no "nodes"; did you mean'),
    "no output": (HEAD + '"nodes": {}}', 'no node of type "output"'),
    "no type": (HEAD + '"nodes": {"it": {}}}', """node 'it': a node needs a "type\""""),
    "unknown node": (small(it=node("blurr")), "node 'it': unknown node type 'blurr'; did you mean 'blur'?"),
    "synonym": (small(it=node("gaussian")), "did you mean 'blur'?"),
    "unknown input": (
        small(it=node("blur", sgima=1)),
        "input 'sgima': 'blur' has no input 'sgima'; did you mean 'sigma'?",
    ),
    "wire to nowhere": (
        small(noise=node("noise"), it=node("add", a=wire("nosie.out"))),
        "node 'it', input 'a': the wire from 'nosie.out' leads nowhere: "
        "there is no node 'nosie'; did you mean 'noise'?",
    ),
    "unknown port": (
        small(wave=node("gerstner_wave"), it=node("add", a=wire("wave.ofset"))),
        "node 'it', input 'a': the node 'wave' has no output 'ofset'; did you mean 'offset'?",
    ),
    "not a wire": (adding(a={"form": "x"}), """input 'a': expected {"from": "node.port"}"""),
    "two wires": (adding(a=[wire("it"), wire("it")]), "input 'a': this input takes one wire, not a list"),
    "mismatch": (
        small(uv=node("uv"), it=node("halftone", color=wire("uv"))),
        "node 'it', input 'color': type mismatch: this input takes color, and the wire carries vec2",
    ),
    "cannot meet": (
        adding(a=[1, 2], b=[1, 2, 3]),
        "node 'it', input 'b': a vec2 and a vec3 cannot be combined",
    ),
    "quoted number": (adding(a="0.5"), "leave out the quotes"),
    "bare colour": (small(it=node("color", value="ff8800")), "put a # before it"),
    "fraction": (small(it=node("fbm", octaves=2.5)), "input 'octaves': expected a whole number, not 2.5"),
    "huge seed": (small(it=node("fbm", seed=2**40)), "does not fit in 32 bits"),
    "unknown option": (small(it=node("dye", method="oklb")), "did you mean 'oklab'?"),
    "unknown kind": (small(it=node("parameter", kind="colour")), "did you mean 'color'?"),
    "field on a setting": (
        small(now=node("time"), it=node("dye", method=wire("now"))),
        "input 'method': this is a setting: it takes a value or a parameter, not 'now'",
    ),
    "cycle": (
        small(a=node("add", a=wire("c")), b=node("add", a=wire("a")), c=node("add", a=wire("b"))),
        "these nodes form a cycle: a -> b -> c -> a",
    ),
    "wired to itself": (adding(a=wire("it")), "node 'it', input 'a': these nodes form a cycle: it -> it"),
    "cycle through initial": (
        small(it=node("delay", value=wire("it"), initial=wire("it"))),
        "input 'initial': these nodes form a cycle: it -> it; 'it' can close one only through 'value' or",
    ),
    "delay too wide": (
        small(it=node("delay", value=1, size=[20_000, 1])),
        "node 'it', input 'size': too large to keep in a texture: the picture is 20,000 pixels wide",
    ),
    "holds itself": (
        small(it=node("group", graph="graph.json")),
        "a group holds itself: graph.json -> graph.json",
    ),
    "missing picture": (small(it=node("texture", file="heor.png")), "input 'file': cannot read"),
    "near picture": (small(it=node("texture", file="heor.png")), "no such file; did you mean 'hero.png'?"),
    "truncated picture": (small(it=node("texture", file="half.png")), "half.png"),
    "not a picture": (small(it=node("texture", file="graph.json")), "node 'it', input 'file': cannot read"),
    "folder as picture": (small(it=node("texture", file=".")), "it is a folder"),
    "size": (graph({"size": [0, 4]}, it=node("uv")), "the canvas's size must be"),
    "fps": (
        graph({"fps": "30"}, it=node("uv")),
        """the canvas's fps must be a number above 0 or \"auto\", not "30\"""",
    ),
    "too wide": (graph({"size": [16_385, 1]}, it=node("uv")), "16,385 pixels wide; the limit is 16,384"),
    "too padded": (graph({"size": [2, 2], "padding": 10**9}, it=node("uv")), "2,000,000,002 pixels wide"),
    "too large a buffer": (
        small(uv=node("uv"), it=node("buffer", value=wire("uv"), scale=2500)),
        "node 'it': a 10000x10000 texture takes 1,600,000,000 bytes; the limit is 1,073,741,824",
    ),
    "too large a delay": (
        graph({"size": [9000, 9000]}, uv=node("uv"), it=node("delay", value=wire("uv"))),
        "node 'it': a 9000x9000 texture takes 1,296,000,000 bytes; the limit is 1,073,741,824",
    ),
    "too many nodes": (small(**chain(10_000)), "10,001 nodes; the limit is 10,000"),
}


@pytest.fixture
def refused(cli):
    """Runs a command that must fail with this code, and gives its one message."""

    def run(code, *arguments):
        Path("out.png").write_bytes(b"precious")
        before = sorted(Path().rglob("*"))
        found, printed, message = cli(*arguments)
        assert (found, printed) == (code, ""), message
        assert message.startswith("fxloom: error: ")
        assert message.count("\n") == 1
        assert (sorted(Path().rglob("*")), Path("out.png").read_bytes()) == (before, b"precious")
        return message

    return run


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_a_graph_is_one_message_from_render_and_from_check(fault, refused):
    content, expected = FAULTS[fault]
    text = json.dumps(content) if isinstance(content, dict) else content
    Path("graph.json").write_bytes(text.encode() if isinstance(text, str) else text)
    Image.fromarray(sprite()).save("hero.png")
    Path("half.png").write_bytes(Path("hero.png").read_bytes()[:400])
    message = refused(1, "render", "graph.json", "-o", "out.png")
    assert "graph.json: " in message
    assert expected in message
    assert refused(1, "check", "graph.json") == message


def test_a_bundled_graph_goes_by_its_name(refused):
    message = refused(2, "render", "fire", "--set", "seed=x", "-o", "out.png")
    assert message.startswith("fxloom: error: fire (gallery): node 'seed', input 'value': ")
    assert str(SourceLocation(locate("lib:cloud_layer", Path()), "shape")) == "lib:cloud_layer: node 'shape'"


def test_a_graph_file_over_64_mb_is_refused_unread(refused):
    with Path("big.json").open("wb") as file:
        file.truncate(64_000_001)
    assert "64,000,001 bytes long; the limit is 64,000,000" in refused(1, "check", "big.json")


def test_a_graph_at_the_node_limit_is_accepted():
    assert check(model.parse(json.dumps(small(**chain(9_999))))) == []


def test_thousands_of_wires_to_nowhere_are_all_reported_and_the_first_have_a_near_name():
    nodes = {f"n{index:04}": node("add", a=wire(f"m{index:04}")) for index in range(2000)}
    problems = check(model.parse(json.dumps(small(**nodes))))
    assert len(problems) == 2000
    assert problems[0].message.endswith("did you mean 'n0000'?")


def test_a_long_cycle_is_shown_by_its_ends(refused, tmp_path):
    write(tmp_path / "ring.json", small(**{**chain(5000), "n0": node("add", a=wire("n4999"))}))
    message = refused(1, "check", "ring.json")
    assert "cycle: n0 -> n1 -> " in message
    assert " -> n4999 -> n0;" in message
    assert len(message) < 400


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("render nowhere.json -o out.png", "there is no graph file nowhere.json"),
        ("render recolour -o out.png", "did you mean 'recolor'?"),
        (
            "render stars --size 16384x16384 --depth 16 -o out.png",
            "2,147,483,648 bytes; the limit is 1,073,741,824",
        ),
        ("render . -o out.png", "is a directory"),
        ("render recolor --set source=nowhere.png -o out.png", "node 'source', input 'value': cannot read"),
        ("render stars -o out.png/inside.png", "cannot write out.png/inside.png: not a directory"),
        ("render stars -o folder.png", "cannot write folder.png: it is a folder"),
        ("render stars -o locked.png", "cannot write locked.png: the file is read-only"),
    ],
)
def test_a_fault_in_a_file_exits_1(arguments, expected, refused):
    Path("folder.png").mkdir()
    Path("locked.png").touch(0o444)
    assert expected in refused(1, *arguments.split())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--set cout=1", "no parameter 'cout'; did you mean 'count'?"),
        ("--set star.size=1", "no node 'star'; did you mean 'stars'?"),
        ("--set stars.sise=1", "no input 'sise'; did you mean 'size'?"),
        ("--set stars=1", "it is not a parameter"),
        ("--set count", "--set takes NAME=VALUE"),
        ("--set count=", "expected a whole number"),
        ("--set count=many", 'expected a whole number, not "many"'),
        ("--set star_size=1,5", "expected a number, not [1, 5]"),
        ("--set star_size=nan", "expected a number"),
        ("--set stars.warm=#ff88zz", "expected a colour"),
        ("--output imge", "no output 'imge'; did you mean 'image'?"),
        ("--size 100", "--size takes a width and a height"),
        ("--size 0x10", "--size takes a width and a height"),
        ("--size 20000x10", "20,000 pixels wide; the limit is 16,384"),
        ("--scale 0", "--scale must be a number above 0"),
        ("--scale nan", "--scale must be a number above 0"),
        ("--scale 100", "51,200 pixels wide; the limit is 16,384"),
        ("--depth 12", "12"),
        ("--time -1", "--time must be a number from 0 up"),
        ("--time soon", "soon"),
        ("--frame 1 --time 1", "only one of"),
        ("--frames 5-2", "--frames takes the first and the last"),
        ("--frames 0-5", "several frames need ####"),
        ("--fps 0", "--fps must be a number above 0"),
        ("--sacle 2", "--scale"),
        ("clouds", "clouds"),
    ],
)
def test_a_wrong_option_exits_2(arguments, expected, refused):
    assert expected in refused(2, "render", "stars", "-o", "out.png", *arguments.split())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("rendr stars", "render"),
        ("render stars", "--out"),
        ("render -o out.png", "GRAPH"),
        ("render stars -o out", "it needs an extension"),
        ("render stars -o out.pgn", "did you mean '.png'?"),
        ("render stars -o out.jpg --depth 16", "JPEG cannot be written with --depth 16"),
        ("render stars -o ##.png --frames 0-1000000", "1,000,001 frames; the limit is 1,000,000"),
        ("check", "at least one graph"),
        ("nodes blurr", "did you mean 'blur'?"),
    ],
)
def test_a_wrong_call_exits_2(arguments, expected, refused):
    assert expected in refused(2, *arguments.split())


def test_a_sequence_that_ends_past_the_step_limit_is_refused_before_its_first_frame(refused, tmp_path):
    write(tmp_path / "loop.json", small(it=node("delay", value=1)))
    message = refused(1, "render", "loop.json", "--frames", "0-2", "--fps", "0.0001", "-o", "##.png")
    assert "1,200,000 steps; the limit is 1,000,000" in message


def test_text_from_a_graph_cannot_drive_the_terminal_or_forge_a_line(refused, tmp_path):
    content = small(p=node("parameter", kind="choice", options=["a\x1b[2J\nfxloom: ok"], value="?"))
    assert r"a\x1b[2J\nfxloom: ok" in refused(1, "check", write(tmp_path / "graph.json", content))


def test_a_broken_node_that_the_output_does_not_need_is_a_notice_for_render_and_an_error_for_check(
    cli, tmp_path
):
    write(tmp_path / "graph.json", small(spare=node("blurr"), it=node("uv")))
    code, _, message = cli("render", "graph.json", "-o", "out.png")
    assert (code, Path("out.png").exists()) == (0, True)
    assert message.startswith("fxloom: notice: graph.json: node 'spare': unknown node type")
    assert cli("check", "graph.json")[0] == 1


@pytest.mark.parametrize(
    ("content", "near"),
    [
        ({**adding(), "canvs": {}}, "canvas"),
        (graph({"szie": [1, 1]}, it=node("uv")), "size"),
        (small(it={"type": "add", "input": {"a": 1}}), "inputs"),
        (small(it={"type": "add", "mute": True}), "muted"),
        (small(it={"type": "blur", "sigma": 9}), "inputs"),
    ],
)
def test_a_misplaced_or_misspelt_key_gets_a_notice(content, near):
    (problem,) = check(model.parse(json.dumps(content)))
    assert problem.severity == "notice"
    assert near in problem.message.partition("ignored")[2]


IDS = st.sampled_from(["a", "b", "c", "a.out", "c.x", "", "image"])
LEAVES = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        2.5,
        1e300,
        10**400,
        "",
        "#fff",
        "image",
        "choice",
        "gradient",
        "file",
        "\0",
        "lib:stars",
    ]
)
VALUES = st.recursive(
    LEAVES | IDS.map(wire),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["keys", "from"]), inner, min_size=1)
    ),
    max_leaves=5,
)
PORTS = {
    "parameter": ["kind", "value", "options", "min"],
    "group": ["graph", "seed"],
    "repeat": ["graph", "rounds", "seed"],
    "switch": ["index", "values"],
    "delay": ["value", "initial"],
    "dye": ["color", "method", "weights"],
    "texture": ["file", "wrap"],
    "gradient_map": ["value", "gradient"],
    "buffer": ["value", "scale"],
    "warp": ["source", "offset"],
    "reroute": ["value"],
    "split": ["value"],
}
NODES = st.one_of(
    st.fixed_dictionaries(
        {"type": st.just(type), "inputs": st.dictionaries(st.sampled_from(ports), VALUES, max_size=2)},
        optional={"muted": st.booleans()},
    )
    for type, ports in PORTS.items()
)


@settings(max_examples=400)
@given(NODES, NODES, NODES)
def test_any_nonsense_in_a_graph_is_a_problem_with_a_place_and_never_a_crash(a, b, c):
    for problem in check(model.parse(json.dumps(graph(a=a, b=b, c=c)), Path("graph.json"))):
        assert problem.place.file
        assert "own code failed" not in problem.message
