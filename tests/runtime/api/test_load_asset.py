"""`load_asset`: the cache, the dependencies and the errors."""

from pathlib import Path

import pytest

from fxloom._dependencies.files import dependencies
from fxloom._document import model
from fxloom._document.library import Library
from fxloom.node import Float, FxloomError, load_asset, node
from graphing import graph, own_nodes, write


def follow_link(files):
    """The main file names another, which holds a number."""
    return [float(files.read(files.path.with_name(files.read().decode())))]


@pytest.fixture
def link(tmp_path):
    (tmp_path / "link.txt").write_text("number.txt")
    (tmp_path / "number.txt").write_text("1")
    return tmp_path / "link.txt"


def test_a_file_is_parsed_again_only_when_a_file_it_uses_changes(link):
    first = load_asset(link, follow_link)
    assert load_asset(link, follow_link) is first
    link.with_name("number.txt").write_text("25")
    assert load_asset(link, follow_link) == [25]


def test_an_error_lasts_only_until_the_missing_file_appears(link):
    link.write_text("later.txt")
    with pytest.raises(FxloomError, match=r"cannot read the number .*link\.txt: "):
        load_asset(link, follow_link, "number")
    link.with_name("later.txt").write_text("3")
    assert load_asset(link, follow_link, "number") == [3]


def test_a_file_over_the_limit_is_refused(link):
    with pytest.raises(FxloomError, match="it has 10 bytes; the limit is 9"):
        load_asset(link, lambda files: files.read(limit=9))


def test_a_cached_asset_still_records_its_dependencies(link):
    load_asset(link, follow_link)
    with own_nodes():

        @node("Test")
        def linked_number(file: Path) -> Float:
            return load_asset(file, follow_link)[0]

        content = graph(it={"type": "linked_number", "inputs": {"file": "link.txt"}})
        document = model.read(write(link.with_name("graph.json"), content))
        assert dependencies(document, Library()).side_files[link] == {link.with_name("number.txt")}
