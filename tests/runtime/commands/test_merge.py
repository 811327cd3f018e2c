"""`fxloom merge`, by itself and under git."""

import json
import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fxloom
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._vcs.merge.combining import merge as merge_documents
from fxloom._vcs.merge.conflicts import Versions
from graphing import graph, node, parse, wire, write

BASE = graph(
    {"size": [1, 1]},
    level=node("parameter", kind="float", value=0.25),
    spare=node("add", a=wire("level"), b=1),
    first=node("add", a=wire("level"), b=0),
    second=node("multiply", a=0.5, b=1),
    sum=node("add", a=wire("first"), b=wire("second")),
)


def edited(*edits, base=BASE):
    """Each edit is the way to a value and its new content, or None to remove it."""
    content = deepcopy(base)
    for way, value in edits:
        *parents, last = way.replace(".", "/inputs/").split("/")
        holder = content["nodes"] if way[0] != "/" else content
        for key in filter(None, parents):
            holder = holder.setdefault(key, {})
        holder[last] = deepcopy(value)
        if value is None:
            del holder[last]
    return content


def renamed(old, new, content=BASE):
    return json.loads(json.dumps(content).replace(f'"{old}"', f'"{new}"'))


@pytest.fixture
def merge(cli):
    def run(ours, theirs, base=BASE):
        files = [
            write(Path(f"{name}.json"), each) for name, each in zip("bot", (base, ours, theirs), strict=True)
        ]
        code, printed, errors = cli("merge", *files)
        assert (code, printed) == (int(bool(errors)), "")
        return json.loads(Path("o.json").read_text()), errors.replace(
            "fxloom: conflict: o.json: ", ""
        ).splitlines()

    return run


def level():
    return fxloom.load("o.json").render(dtype="float32")[0, 0, 0]


def test_changes_to_different_inputs_nodes_and_keys_are_all_taken(merge):
    ours = edited(("second.a", 2), ("spare", None), ("/canvas/fps", 24), ("/palettes/Day/level", 1))
    theirs = edited(
        ("second.b", 4), ("new", node("mystery", x=1)), ("/palettes/Night/level", 0), ("/studio", [1])
    )
    merged, conflicts = merge(ours, theirs)
    assert (conflicts, merged["nodes"]["second"], "spare" in merged["nodes"]) == (
        [],
        node("multiply", a=2, b=4),
        False,
    )
    assert (merged["nodes"]["new"], merged["studio"], merged["canvas"]["fps"]) == (
        node("mystery", x=1),
        [1],
        24,
    )
    assert merged["palettes"] == {"Day": {"level": 1}, "Night": {"level": 0}}


def test_saving_a_hand_written_graph_changes_nothing_that_could_conflict(merge):
    base = edited(("second.b", None))
    fxloom.load(write(Path("saved.json"), base)).save("saved.json")
    ours = json.loads(Path("saved.json").read_text())
    assert "b" in ours["nodes"]["second"]["inputs"]
    assert merge(ours, edited(("second.b", 3), ("first.a", 1), ("spare", None)), base)[1] == []
    assert level() == 2.5


def test_a_conflict_is_named_keeps_ours_and_notes_theirs_in_a_file_that_opens(merge, cli):
    merged, conflicts = merge(edited(("second.a", 2)), edited(("second.a", 7), ("first.b", 1)))
    assert conflicts == ["node 'second', input 'a': ours is 2 and theirs is 7; kept ours"]
    assert [frame["text"] for frame in merged["frames"]] == [f"Merge conflict: {conflicts[0]}"]
    assert (cli("check", "o.json")[0], level()) == (0, 3.25)


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(
    ("one", "other", "message"),
    [
        ([("spare", None)], [("spare.b", 5)], "node 'spare': "),
        ([("spare", None)], [("second.a", wire("spare"))], "second.a reads it; kept the node"),
        ([("first.b", wire("second"))], [("second.b", wire("first"))], "would close a cycle"),
        ([("second/type", "divide")], [("second.b", 2)], "node 'second': ours is of type"),
        ([("/canvas/fps", 24)], [("/canvas/fps", 60)], "canvas.fps: ours is"),
        ([("p", node("parameter", value=1))], [("p", node("parameter", value=2))], "node 'p', input 'value'"),
    ],
)
def test_after_any_conflict_the_graph_still_draws(one, other, message, swap, merge, cli):
    merged, conflicts = merge(*[edited(*one), edited(*other)][:: -1 if swap else 1])
    assert (len(conflicts), message in conflicts[0], "spare" in merged["nodes"]) == (1, True, True)
    assert cli("check", "o.json")[0] == 0


def test_a_group_that_is_broken_on_one_side_is_no_conflict(merge):
    write(Path("inner.json"), graph(it=node("uv")))
    ours = edited(("inner", node("group", graph="inner.json", stray=1)), ("spare.b", wire("inner.image")))
    merged, conflicts = merge(ours, edited(("first.b", 1)))
    assert (conflicts, merged["nodes"]) == ([], edited(("first.b", 1), base=ours)["nodes"])


def test_a_read_only_file_is_left_as_it_is(cli):
    sides = {"b": BASE, "o": edited(("first.b", 1)), "t": edited(("second.b", 2))}
    files = [write(Path(f"{name}.json"), content) for name, content in sides.items()]
    files[1].chmod(0o444)
    assert cli("merge", *files)[::2] == (1, "fxloom: error: cannot write o.json: the file is read-only\n")
    assert json.loads(files[1].read_text()) == sides["o"]


def test_two_changes_that_only_fail_together_are_a_conflict(merge):
    ours = edited(("level.kind", "vec2"), ("level.value", [0, 1]))
    _, (conflict,) = merge(ours, edited(("second.a", wire("level")), ("second.b", [1, 2, 3])))
    assert conflict.startswith("node 'second', input 'b': the two sides are incompatible")
    assert merge(edited(("spare.b", "broken")), edited(("first.b", 1)))[1] == []


@pytest.mark.parametrize("swap", [False, True])
def test_the_other_side_s_changes_follow_a_renamed_node(swap, merge):
    sides = [renamed("level", "amount"), edited(("level.value", 2), ("second.a", wire("level")))]
    merged, conflicts = merge(*sides[:: -1 if swap else 1])
    assert (conflicts, "level" in merged["nodes"], "amount" in merged["nodes"], level()) == (
        [],
        False,
        True,
        4,
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "names"),
    [
        (renamed("first", "x"), renamed("first", "y"), {"x"}),
        (renamed("first", "x"), renamed("second", "x"), {"x"}),
        (renamed("first", "x"), edited(("x", node("uv"))), {"x", "x_theirs"}),
        (edited(("x", node("uv"))), renamed("first", "x"), {"x"}),
    ],
)
def test_names_that_clash_are_a_conflict_and_no_wire_goes_astray(ours, theirs, names, merge):
    merged, conflicts = merge(ours, theirs)
    assert (len(conflicts), merged["nodes"].keys() - BASE["nodes"].keys(), level()) == (1, names, 0.75)


def test_new_nodes_of_one_name_are_both_kept_each_with_its_own_readers(merge):
    ours = edited(("add", node("add", a=1, b=1)), ("first.b", wire("add")), ("same", node("uv")))
    theirs = edited(("add", node("add", a=4, b=4)), ("second.a", wire("add")), ("same", node("uv")))
    assert merge(ours, theirs)[1] == [
        "node 'add': each side has a new node of this name; theirs is now 'add_theirs'"
    ]
    assert level() == 10.25


def test_lights_that_both_sides_add_are_all_kept_but_the_items_of_a_switch_have_their_places(merge):
    def scene(lights, values):
        lamps = {name: node("point_light_2d") for name in "abcd"}
        return graph(
            **lamps,
            pick=node("switch", values=values),
            it=node("lighting_2d", lights=list(map(wire, lights))),
        )

    merged, conflicts = merge(scene("abc", [9, 2]), scene("bd", [1, 8]), scene("ab", [1, 2]))
    assert (conflicts, merged["nodes"]["pick"]["inputs"]["values"]) == ([], [9, 8])
    assert [each["from"].removesuffix(".out") for each in merged["nodes"]["it"]["inputs"]["lights"]] == list(
        "bcd"
    )
    assert "input 'values'" in merge(scene("a", [1, 2]), scene("a", [1, 3]), scene("a", [1]))[1][0]


def test_layout_and_frames_merge_without_conflicts(merge):
    def laid(first, second, *frames):
        boxes = [{"title": title, "box": [x, 0, 9, 9]} for title, x in frames]
        places = {"first": {"at": [first, 0]}, "second": {"at": [second, 0]}}
        return BASE | {"layout": places, "frames": boxes}

    base = laid(0, 0, ("A", 0), ("Gone", 0))
    merged, conflicts = merge(
        laid(1, 0, ("A", 1), ("B", 0)), laid(2, 2, ("A", 2), ("Gone", 5), ("C", 0)), base
    )
    expected = laid(1, 2, ("A", 1), ("B", 0), ("C", 0))
    assert (conflicts, merged["layout"], merged["frames"]) == ([], expected["layout"], expected["frames"])


@pytest.mark.parametrize("content", ["<<<<<<< HEAD", "", '{"format": "fxloom", "version": 3, "nodes": {}}'])
def test_a_side_that_is_no_graph_leaves_ours_as_it_was(content, cli):
    ours = write(Path("o.json"), edited(("first.b", 1)))
    before = ours.read_bytes()
    Path("t.json").write_text(content)
    code, _, errors = cli("merge", write(Path("b.json"), BASE), ours, "t.json", "fx/real.json")
    assert (code, ours.read_bytes()) == (1, before)
    assert errors.startswith("fxloom: error: fx/real.json: in theirs, ")


IDS = [*BASE["nodes"].keys() - {"image"}, "x", "y"]


@st.composite
def versions(draw):
    """What an editor could make of the base: no wire is loose."""
    content = deepcopy(BASE)
    for _ in range(draw(st.integers(0, 4))):
        nodes, id, other = content["nodes"], *(draw(st.sampled_from(sorted(IDS))) for _ in "ab")
        action = draw(st.sampled_from(["set", "wire", "remove", "rename"]))
        if id not in nodes:
            nodes[id] = node("add", a=draw(st.integers(0, 2)))
        elif action == "remove":
            del nodes[id]
            content = json.loads(json.dumps(content).replace(json.dumps(wire(id)), "0"))
        elif action == "rename" and other not in nodes:
            content = renamed(id, other, content)
        elif nodes[id]["type"] != "parameter":
            nodes[id]["inputs"]["a"] = (
                wire(other) if action == "wire" and other in nodes else draw(st.integers(0, 2))
            )
    return content


@settings(max_examples=60)
@given(ours=versions(), theirs=versions())
def test_any_merge_has_no_loose_wire_and_one_side_alone_gets_its_way(ours, theirs):
    def merged(*sides):
        document, conflicts = merge_documents(Versions(*map(parse, (BASE, *sides))), Library())
        return json.loads(model.serialize(document).replace(b'.out"', b'"'))["nodes"], conflicts

    assert merged(ours, BASE) == merged(BASE, ours) == merged(ours, ours) == (ours["nodes"], [])
    nodes, conflicts = merged(ours, theirs)
    inputs = (value for each in nodes.values() for value in each["inputs"].values())
    assert {value["from"] for value in inputs if isinstance(value, dict)} <= nodes.keys()
    if not conflicts and not (mirrored := merged(theirs, ours))[1]:
        assert mirrored[0] == nodes


@pytest.fixture
def git():
    """A repository that is set up as the manual says."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def run(*arguments, check=True):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=check)

    run("init", "-b", "main")
    manual = (Path(__file__).parents[3] / "docs" / "version-control.md").read_text(encoding="utf-8")
    setup = manual.partition("```bash\n")[2].partition("```")[0]
    own = setup.replace("'fxloom ", f'\'"{sys.executable}" -m fxloom ')
    subprocess.run(["bash", "-ec", own], env=environment, check=True)
    return run


def commit(git, branch, **files):
    git("checkout", "-B", branch, *(["main"] if branch != "main" else []))
    for name, content in files.items():
        path = write(Path(f"effects/{name}.json"), content)
        if "nodes" in content:
            fxloom.load(path).save(path)
    git("add", "-A")
    git("commit", "-m", branch)


def test_git_merges_two_branches_through_the_driver(git):
    commit(git, "main", fx=BASE)
    # These are neighbouring lines, on which git's own merge would stop.
    commit(git, "theirs", fx=edited(("second.b", 4)), both=edited(("first.b", 1)))
    commit(git, "clashing", fx=edited(("second.a", 9), ("first.b", 1)))
    commit(git, "ours", fx=edited(("second.a", 2)), both=edited(("first.b", 1), ("/description", "Ours")))
    git("merge", "theirs", "-m", "Merge")
    assert fxloom.load("effects/fx.json").render(dtype="float32")[0, 0, 0] == 8.25
    assert git("status", "--porcelain").stdout == ""
    done = git("merge", "clashing", check=False)
    assert "conflict: effects/fx.json: node 'second', input 'a': ours is 2 and theirs is 9" in done.stderr
    assert (done.returncode, git("status", "--porcelain").stdout) == (1, "UU effects/fx.json\n")
    assert fxloom.load("effects/fx.json").render(dtype="float32")[0, 0, 0] == 9.25


def test_git_shows_changes_through_the_diff_driver(git):
    commit(git, "main", fx=BASE, take={"format": "fxloom-take"})
    commit(git, "next", fx=edited(("second.a", 2)), new=graph(uv=node("uv")), take={"format": "other"})
    assert git("diff", "main", "next").stdout.splitlines() == [
        "effects/fx.json",
        "~ second.a: 0.5 -> 2",
        "effects/new.json",
        "+ image (output)",
        "+ image.value: wire from uv",
        "+ uv (uv)",
        "effects/take.json",
        "@@ -1 +1 @@",
        '-{"format": "fxloom-take"}',
        '+{"format": "other"}',
    ]


def test_git_can_show_changes_during_a_conflict(git):
    commit(git, "main", fx=BASE, other=BASE)
    commit(git, "theirs", fx=edited(("second.a", 9)), other=edited(("second.a", 3)))
    commit(git, "ours", fx=edited(("second.a", 2)))
    git("merge", "theirs", check=False)
    assert git("diff", "--cached").stdout.splitlines() == [
        "effects/fx.json is not merged yet",
        "effects/other.json",
        "~ second.a: 0.5 -> 3",
    ]
