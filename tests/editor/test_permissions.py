"""The editor asks where the command line needs `--force` or `--allow`."""

from pathlib import Path

import pytest

from driving import wait_until
from folders import contents, paint, pixels
from fxloom._document.edits.slots import Slot
from fxloom._playback.take import Move, Take
from fxloom_editor.model.project import Project
from fxloom_editor.ui import commands
from fxloom_editor.ui.render_dialog import NUMBERED
from graphing import graph, node, wire, write

CANVAS = {"size": [8, 8], "fps": 4, "duration": 1}


def press_start(user, dialog, *answers):
    """Gives the questions that were asked, and what the dialog then says."""
    said = user.will_answer(*answers) if answers else []
    user.click(dialog.start)
    wait_until(dialog.start.isEnabled)
    return " ".join(said), dialog.status.text()


def dialog_of(user, keys):
    user.press(keys)
    return user._top()


@pytest.fixture
def painter(opened):
    paint("art.png", "red")
    return opened(graph(CANVAS, it=node("texture", file="art.png")))


def test_rendering_over_an_input_asks(painter, tmp_path):
    dialog = dialog_of(painter, "Ctrl+R")
    dialog.path.setText(str(tmp_path / "art.png"))
    assert "art.png would overwrite an input" in press_start(painter, dialog, "Cancel")[0]
    assert pixels("art.png").shape == (2, 2, 4)
    press_start(painter, dialog, "Write anyway")
    assert pixels("art.png").shape == (8, 8, 4)


def test_a_whole_sequence_clears_the_old_tail_and_a_range_does_not(painter, tmp_path):
    dialog = dialog_of(painter, "Ctrl+R")
    dialog.kind.setCurrentText(NUMBERED)
    dialog.path.setText(str(tmp_path / "out/f_####.png"))
    press_start(painter, dialog)
    counts = [len(contents("out"))]
    for key, value in (("fps", 2), ("frames", [0, 0])):
        dialog.fields[key].edited.emit(value, None)
        press_start(painter, dialog, "Replace")
        counts.append(len(contents("out")))
    assert counts == [4, 2, 2]


def test_saving_a_graph_or_a_take_over_an_input_asks(painter, tmp_path, monkeypatch):
    before = Path("art.png").read_bytes()
    monkeypatch.setattr("fxloom_editor.ui.file_dialogs.file_to_save", lambda *_: tmp_path / "art.png")
    painter.live.playhead.use_take(Take.of([Move(0, 0, 0)]))
    for save in (painter.window.files.save_as, painter.window.timeline.save_take):
        said = painter.will_answer("Cancel")
        assert (save(), "overwrite an input" in said[0], Path("art.png").read_bytes()) == (
            False,
            True,
            before,
        )


def test_exporting_over_another_graph_s_export_asks(painter, cli):
    other = write(Path("other/effect.json"), graph(CANVAS, it=node("color")))
    cli("export", other, "--target", "web", "-o", "web")
    before, dialog = contents("web"), dialog_of(painter, "Ctrl+E")
    asked, said = press_start(painter, dialog, "Cancel")
    assert (str(other.absolute()) in asked, said, contents("web")) == (True, "Nothing was written.", before)
    assert press_start(painter, dialog, "Write anyway")[1].startswith("Wrote")


def open_download(user, **nodes):
    user.graph.load(Project.open(write(Path("fx/g.json"), graph(CANVAS, **nodes))))


def test_a_file_from_outside_is_exported_only_once_the_user_agrees(user, tmp_path):
    paint("private/a.png", "red")
    open_download(user, it=node("texture", file="../private/a.png"))
    dialog = dialog_of(user, "Ctrl+E")
    assert str(tmp_path / "private/a.png") in press_start(user, dialog, "Cancel")[0]
    assert not Path("fx/web").exists()
    assert press_start(user, dialog, "Include them")[1].startswith("Wrote")
    assert press_start(user, dialog)[1].startswith("Wrote")


def test_a_hidden_file_cannot_be_agreed_to(user):
    paint("fx/.a.png", "red")
    open_download(user, it=node("texture", file=".a.png"))
    assert "hidden files are never shared" in press_start(user, dialog_of(user, "Ctrl+E"))[1]


def test_a_file_that_the_user_dropped_needs_no_question(user, tmp_path):
    paint("private/photo.png", "red")
    open_download(user, image=node("output"))
    commands.add_files(user.graph, [tmp_path / "private/photo.png"], (0, 0))
    user.graph.assign(Slot("image", "value"), wire("photo"))
    assert press_start(user, dialog_of(user, "Ctrl+E"))[1].startswith("Wrote")
