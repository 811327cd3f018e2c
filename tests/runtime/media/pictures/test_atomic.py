"""A file is replaced whole or not at all."""

import errno
import sys
from pathlib import Path

import pytest

from fxloom._base.errors import FxloomError
from fxloom._files.atomic import replacing, replacing_together, require_writable

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and permissions")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.png"
    path.write_text("old")
    return path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_old_content_stays_until_the_block_ends(old):
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert old.read_text() == "old"
    assert contents(old.parent) == {"old.png": "new"}


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), FxloomError)],
)
def test_failure_leaves_the_old_file_and_no_other(old, fault, raised):
    with pytest.raises(raised), replacing(old) as temporary:
        temporary.write_text("half")
        raise fault
    assert contents(old.parent) == {"old.png": "old"}


def test_an_interrupt_while_files_take_their_places_leaves_no_mix_of_old_and_new(old, monkeypatch):
    def replace_once(temporary, target):
        monkeypatch.undo()
        temporary.replace(target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", replace_once)
    with pytest.raises(KeyboardInterrupt), replacing_together() as together:
        for path in (old.with_suffix(".json"), old):
            with together(path) as temporary:
                temporary.write_text("new")
    assert contents(old.parent) == {"old.json": "new", "old.png": "new"}


def test_more_files_can_wait_together_than_are_held_open(tmp_path):
    names = [str(number) for number in range(150)]
    with replacing_together() as together:
        for name in names:
            with together(tmp_path / name) as temporary:
                temporary.write_text(name)
        assert set(contents(tmp_path)).isdisjoint(names)
    assert contents(tmp_path) == {name: name for name in names}


@posix
def test_links_and_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link.png")
    link.symlink_to(old)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink()
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o640)


@posix
def test_new_file_may_have_the_longest_name_and_gets_the_usual_permissions(old):
    path = old.with_name("n" * 251 + ".png")
    with replacing(path):
        pass
    assert path.stat().st_mode == old.stat().st_mode


def test_read_only_file_is_refused_even_for_root(old):
    old.chmod(0o444)
    with pytest.raises(FxloomError, match=r"old\.png: the file is read-only"), replacing(old) as temporary:
        temporary.write_text("new")
    assert contents(old.parent) == {"old.png": "old"}


@pytest.mark.parametrize(
    ("name", "reason"),
    [("", "it is a folder"), ("old.png/a.png", "not a directory"), ("a\0", "null character")],
)
def test_impossible_target_is_refused_in_advance(old, name, reason):
    with pytest.raises(FxloomError, match=f"cannot write .*{reason}"):
        require_writable(old.parent / name)


def test_checking_creates_nothing(tmp_path):
    require_writable(tmp_path / "new" / "folder" / "a.png")
    assert contents(tmp_path) == {}
