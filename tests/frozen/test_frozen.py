"""What earlier releases promised still holds. README.md beside this file says how to add to it."""

import json
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import freezing
import fxloom
from fxloom._document.migrations import migrated
from fxloom._playback.take_file import read_take, write_take

SETS = freezing.sets()
GRAPHS = [path for folder in SETS for path in freezing.graphs_in(folder)]


def short(path):
    return path.relative_to(freezing.FROZEN).as_posix()


def each(name):
    return pytest.mark.parametrize("path", [path for folder in SETS for path in folder.glob(name)], ids=short)


@pytest.mark.parametrize("folder", SETS, ids=short)
def test_a_set_is_as_it_was_sealed(folder):
    assert freezing.checksums(folder) == (folder / freezing.SEAL).read_text(), (
        "add a set; never change what users stored"
    )


def test_every_node_type_and_input_is_in_a_frozen_graph():
    assert freezing.unfrozen(SETS) == [], (
        "run `python tests/support/freezing.py NEW_NAME` to add a set with these"
    )


def test_no_public_name_has_gone():
    assert sorted(freezing.frozen_names(SETS) - freezing.public_names()) == []


def as_seen(pixels):
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])


@pytest.mark.parametrize("path", GRAPHS, ids=short)
def test_a_graph_draws_the_pictures_that_it_did(path):
    found = freezing.pictures(path)
    frozen = np.hsplit(np.asarray(Image.open(path.with_suffix(".png"))), len(found))
    # Another driver may round a pixel on a hard edge to the other side.
    changed = [
        name
        for (name, pixels), expected in zip(found.items(), frozen, strict=True)
        if (abs(as_seen(pixels) - as_seen(expected)).max(axis=2) > 2).mean() > 0.01
    ]
    assert changed == []


@pytest.fixture
def copies(tmp_path, monkeypatch):
    """Every set, in the working directory."""
    shutil.copytree(freezing.FROZEN, tmp_path, dirs_exist_ok=True)
    return lambda path: monkeypatch.chdir(tmp_path / path.parent.name)


def within(old, new):
    """Whether all that was written is still there. A wire may have gained its `.out`."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and within(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(old) == len(new) and all(map(within, old, new))
    return old is None or new in (old, f"{old}.out")


def test_a_graph_loses_nothing_when_it_is_saved(copies):
    for path in GRAPHS:
        copies(path)
        fxloom.load(path.name).save("saved.json")
        stored, saved = json.loads(path.read_bytes()), json.loads(Path("saved.json").read_bytes())
        assert within(migrated(stored, stored.pop("version")), saved), short(path)


@each("*.take.json")
def test_a_take_is_saved_as_it_was(path, tmp_path):
    write_take(tmp_path / "saved.json", read_take(path))
    assert (
        json.loads((tmp_path / "saved.json").read_bytes())["events"]
        == json.loads(path.read_bytes())["events"]
    )


@each("program.py")
@pytest.mark.filterwarnings("ignore:.*a picture of your own is needed:fxloom.Notice")
def test_a_program_runs(path, copies, own_nodes):
    copies(path)
    runpy.run_path(path.name)


@each("commands.txt")
def test_commands_run(path, copies, cli):
    copies(path)
    for line in path.read_text().splitlines():
        code, program, *arguments = shlex.split(line.partition(" => ")[0])
        found, printed, errors = cli(*arguments)
        assert (program, found) == ("fxloom", int(code)), (line, errors)
        assert set(line.partition(" => ")[2].split()) <= keys_in(
            json.loads(printed) if "--json" in line else {}
        ), line


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()
