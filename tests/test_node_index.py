"""The index of node types, which lets a plug-in's modules be imported only when a graph needs them."""

import json
import os
import subprocess
import sys

import pytest

from fxloom._registry.node_types import generate_index
from fxloom._registry.plugins import INDEX_FILE, package_folder

SOURCE = '''from fxloom.node import Float, node

@node("Test")
def {}(x: Float) -> Float:
    """One more."""
    return x + 1
'''


def python(site, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    result = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def find(site, name):
    """In a fresh process: the module of a type, all the modules imported by then, and the notices."""
    program = f"""
import json, sys
from fxloom._registry.node_types import find_type, load_plugins
found = find_type({name!r})
modules = list(sys.modules)
print(json.dumps([found and found.function.__module__, modules, [each.message for each in load_plugins()]]))
"""
    return json.loads(python(site, "-c", program))


@pytest.fixture
def site(tmp_path):
    """A plug-in of two modules, with an index."""
    metadata = tmp_path / "kit-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: kit\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[fxloom.nodes]\nkit = kit\n")
    (tmp_path / "kit" / "family").mkdir(parents=True)
    (tmp_path / "kit" / "__init__.py").touch()
    (tmp_path / "kit" / "first.py").write_text(SOURCE.format("kit_first"))
    (tmp_path / "kit" / "family" / "second.py").write_text(SOURCE.format("kit_second"))
    (tmp_path / "kit" / INDEX_FILE).write_text(
        json.dumps({"kit_first": "kit.first", "kit_second": "kit.family.second"})
    )
    return tmp_path


def test_the_library_s_index_is_up_to_date():
    stored = (package_folder("fxloom_nodes") / INDEX_FILE).read_text()
    assert stored == generate_index("fxloom_nodes"), "run: fxloom nodes --index fxloom_nodes"


def test_the_command_writes_a_plug_in_s_index(site):
    index = site / "kit" / INDEX_FILE
    expected = json.loads(index.read_text())
    index.unlink()
    python(site, "-m", "fxloom", "nodes", "--index", "kit")
    assert json.loads(index.read_text()) == expected


def test_finding_a_type_imports_no_unrelated_module(site):
    module, imported, notices = find(site, "kit_first")
    assert (module, notices) == ("kit.first", [])
    assert not [name for name in imported if name.startswith(("kit.family", "fxloom_nodes."))]
    module, imported, _ = find(site, "blur")
    assert module == "fxloom_nodes.filter.blur"
    assert not [name for name in imported if name.startswith(("kit", "fxloom_nodes.scene3d"))]


def test_a_node_in_a_new_file_is_found_before_the_index_lists_it(site):
    (site / "kit" / "family" / "third.py").write_text(SOURCE.format("kit_third"))
    assert find(site, "kit_third")[0] == "kit.family.third"


def test_a_node_that_has_moved_is_found(site):
    (site / "kit" / "first.py").rename(site / "kit" / "moved.py")
    assert find(site, "kit_first")[::2] == ["kit.moved", []]


def test_a_damaged_index_only_costs_time(site):
    (site / "kit" / INDEX_FILE).write_text("<<<<<<< HEAD")
    assert find(site, "kit_second")[::2] == ["kit.family.second", []]


def test_a_module_that_fails_is_reported(site):
    (site / "kit" / "first.py").write_text("raise OSError('no licence')")
    assert find(site, "kit_first")[::2] == [None, ["the plug-in 'kit' was skipped: OSError: no licence"]]
