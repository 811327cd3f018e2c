from driving import wait_until
from fxloom._editing.slots import Slot
from graphing import graph, node

GREY = graph({"size": [8, 8]}, level=node("parameter", value=0.25))


def exported(user):
    user.press("Ctrl+E")
    dialog = user._top()
    user.click(dialog.start)
    wait_until(dialog.start.isEnabled)
    said = dialog.status.text()
    dialog.close()
    return said


def test_the_dialog_writes_what_the_command_does_with_unsaved_changes_too(opened, cli, tmp_path):
    user = opened(GREY)
    user.graph.assign(Slot("level", "value"), 0.75)
    assert exported(user) == f"Wrote {tmp_path / 'web' / 'effect.html'} and 2 more"
    assert cli("export", "effect.json", "--target", "web", "--set", "level=0.75", "-o", "command")[0] == 0
    for name in ("effect.html", "effect.js", "effect.d.ts"):
        assert (tmp_path / "web" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()


def test_the_dialog_says_why_it_could_not(opened, tmp_path):
    (tmp_path / "web").write_text("a file")
    assert "not a directory" in exported(opened(GREY))
