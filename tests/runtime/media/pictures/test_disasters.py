"""A full disk, a read-only folder or a kill leaves the old files as they were, and no others."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import disasters
from fxloom._files import atomic
from graphing import graph, node, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, limits and nameless files")


@pytest.fixture
def folder():
    """One that any user can reach."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def require_nameless_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_RDWR))
    except OSError:
        pytest.skip("this file system has no nameless files")


@pytest.mark.parametrize(
    ("disaster", "expected"),
    [
        ("full", r"FxloomError: cannot write \S+: file too large"),
        ("read-only", r"FxloomError: cannot write \S+: the (file|folder \S+) is read-only"),
        ("killed", "SIGXFSZ"),
    ],
)
def test_no_writer_spoils_a_file(disaster, expected, folder):
    if disaster == "killed":
        require_nameless_files(folder)
    command = [sys.executable, disasters.__file__, disaster, folder]
    found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)
    assert len(found) == 2 * len(disasters.WRITERS)
    assert {
        name: each for name, each in found.items() if not (re.fullmatch(expected, each[0]) and each[1])
    } == {}


def test_a_render_that_is_killed_leaves_the_old_film_and_nothing_else(folder, tmp_path):
    require_nameless_files(folder)
    (folder / "a.gif").write_text("old")
    clock = write(tmp_path / "clock.json", graph({"size": [8, 8]}, it=node("time")))
    arguments = "render", clock, "--frames", "0-900000", "-o", folder / "a.gif"
    with subprocess.Popen([sys.executable, "-m", "fxloom", *arguments]) as process:
        disasters.wait_until_writing(process, folder)
        process.kill()
    assert disasters.contents(folder) == {"a.gif": b"old"}


@pytest.mark.parametrize("name", disasters.WRITERS)
def test_without_nameless_files_the_same_is_written(name, tmp_path, monkeypatch):
    disasters.WRITERS[name](tmp_path / "one", 1)
    monkeypatch.setattr(atomic, "_HANDLES", tmp_path / "none")
    disasters.WRITERS[name](tmp_path / "other", 1)
    assert disasters.contents(tmp_path / "one") == disasters.contents(tmp_path / "other") != {}
