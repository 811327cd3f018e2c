"""Takes: their events, their file, and replaying one from Python and the command line."""

import json
import pickle

import numpy as np
import pytest
from PIL import Image

from fxloom import FxloomError
from fxloom._cli import main
from fxloom._playback.take import NO_TAKE, Move, Switch, Take
from fxloom._playback.take_file import read_take, write_take
from graphing import effect, graph, node, wire, write

VERSION_1 = """\
{
  "format": "fxloom-take",
  "version": 1,
  "events": [
    {"time": 0.0, "pointer": [0.2, 0.4]},
    {"time": 0.5, "press": "mouse_left"},
    {"time": 1.0, "pointer": [0.8, 0.6]},
    {"time": 1.25, "release": "mouse_left"},
    {"time": 2.0, "press": "7"}
  ]
}
"""
"""As the first release wrote it. It must always open, and mean this:"""
EVENTS = [
    Move(0, 0.2, 0.4),
    Switch(0.5, "mouse_left", True),
    Move(1, 0.8, 0.6),
    Switch(1.25, "mouse_left", False),
    Switch(2, "7", True),
]
WHERE = graph({"size": [1, 1]}, pointer=node("pointer"), image=node("output", value=wire("pointer.uv")))


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "a.take.json").write_text(VERSION_1)
    return path


def test_a_version_1_take_opens_and_saves_byte_for_byte(file, tmp_path):
    assert list(read_take(file)) == EVENTS
    write_take(tmp_path / "b.json", read_take(file))
    assert (tmp_path / "b.json").read_bytes() == VERSION_1.encode()


def test_an_empty_take_can_be_saved(file):
    write_take(file, NO_TAKE)
    assert read_take(file) == NO_TAKE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_take_opens_as_windows_saves_it(file, encoding):
    file.write_bytes(VERSION_1.replace("\n", "\r\n").encode(encoding))
    assert list(read_take(file)) == EVENTS


def test_events_out_of_order_are_sorted_and_other_top_level_keys_ignored(file):
    content = json.loads(VERSION_1)
    write(file, {**content, "note": "by hand", "events": content["events"][::-1]})
    assert list(read_take(file)) == EVENTS


def with_event(event):
    return json.dumps({"format": "fxloom-take", "version": 1, "events": [{"time": 0, "press": "a"}, event]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (VERSION_1[:150], "broken JSON at line 7"),
        ("[]", "this is not an fxloom take"),
        (json.dumps(WHERE), "this is a graph, not a take"),
        (VERSION_1.replace(": 1,", ": 2,"), "version 2, and this fxloom reads up to 1"),
        (VERSION_1.replace(": 1,", ': "1",'), 'needs a "version"'),
        (VERSION_1.replace("events", "event"), 'needs a list of "events"'),
        (VERSION_1.replace("0.8", "NaN"), "line 7, column 31: NaN is not a finite number"),
        (with_event([1, 2]), "event 2 of the take: expected an object"),
        (with_event({"press": "a"}), 'event 2 of the take: it needs a "time"'),
        (with_event({"time": True, "press": "a"}), 'it needs a "time"'),
        (with_event({"time": -1, "press": "a"}), "from 0 up, not -1"),
        (with_event({"time": 1}), "exactly one of"),
        (with_event({"time": 1, "press": "a", "release": "a"}), "exactly one of"),
        (with_event({"time": 1, "pres": "a"}), "did you mean 'press'"),
        (with_event({"time": 1, "press": "Space"}), "no key or button 'Space'.*did you mean 'space'"),
        (with_event({"time": 1, "press": "pointer"}), "no key or button 'pointer'"),
        (with_event({"time": 1, "press": 7}), "the name of a key or a button, not 7"),
        (with_event({"time": 1, "pointer": [1, 2, 3]}), r"takes \[u, v\]"),
        (with_event({"time": 1, "pointer": [1e200, 0]}), "within a million"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_damaged_take_names_the_file_and_the_fault(file, text, message):
    file.write_text(text)
    with pytest.raises(FxloomError, match=rf"a\.take\.json.*{message}"):
        read_take(file)


def test_a_missing_take_suggests_the_near_name(file):
    with pytest.raises(FxloomError, match=r"there is no take .*did you mean 'a.take.json'"):
        read_take(file.with_name("a.tak.json"))
    with pytest.raises(FxloomError, match="cannot read"):
        read_take(file.parent)


def test_recording_leaves_the_old_take_alone_and_replaces_what_came_later():
    old = Take.of(EVENTS)
    new = old.moved(0.7, 0.1, 0.1).moved(0.7, 0.3, 0.9).switched(0.7, "w", True)
    assert list(old) == EVENTS
    assert list(new) == [*EVENTS[:2], Move(0.7001, 0.3, 0.9), Switch(0.7001, "w", True)]
    assert (new.end, len(new), list(old.until(1))) == (0.7001, 4, EVENTS[:3])
    assert pickle.loads(pickle.dumps(new)) == new


def test_python_replays_a_take_and_notices_when_its_file_changes(file):
    where = effect(WHERE)

    def at(time):
        return where.render(time=time, take=file, dtype="float32")[0, 0, :2]

    assert np.allclose([at(0.99), at(1)], [[0.2, 0.4], [0.8, 0.6]])
    write_take(file, Take.of([Move(0, 0.5, 0.25)]))
    assert at(1).tolist() == [0.5, 0.25]
    with pytest.raises(FxloomError, match="take must be the path of a take, not int"):
        where.render(take=3)


def test_a_parameter_named_take_keeps_its_name(file):
    nodes = {"take": node("parameter", value=1), "pointer": node("pointer")}
    both = effect(graph({"size": [1, 1]}, **nodes, it=node("multiply", a=wire("pointer.uv"), b=wire("take"))))
    assert both.render(take=10, take_=file, dtype="float32")[0, 0, :2] == pytest.approx([2, 4])


def test_the_command_line_replays_a_take_and_refuses_a_damaged_one(file, tmp_path, capsys):
    path, out = write(tmp_path / "where.json", WHERE), tmp_path / "out.png"
    command = ["render", str(path), "--take", str(file), "--time", "1", "-o", str(out)]
    assert main(command) == 0
    with Image.open(out) as picture:
        assert picture.getpixel((0, 0))[:2] == (204, 153)
    before = out.read_bytes()
    file.write_text("{")
    assert main(command) == 1
    assert "a.take.json" in capsys.readouterr().err
    assert out.read_bytes() == before


def test_a_take_that_nothing_reads_gets_a_notice(file, tmp_path, capsys):
    path = write(tmp_path / "still.json", graph({"size": [1, 1]}, it=node("constant")))
    assert main(["render", str(path), "--take", str(file), "-o", str(tmp_path / "out.png")]) == 0
    assert "the take changes nothing" in capsys.readouterr().err
