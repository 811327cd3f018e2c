"""The runtime and the editor name no node of the library. They learn about nodes from hints.

Many node types are ordinary words, such as `color` or `add`, which also name types and operations. So a name
of several words may not appear in any string, and no name may be used where a node type is expected.
"""

import ast
from pathlib import Path

import pytest

from fxloom._registry.node_types import node_types
from fxloom._registry.ports import FIELD_TYPES

ROOT = Path(__file__).parents[1]
STRUCTURAL = {"parameter", "output", "group", "repeat", "repeat_round", "reroute"}
TYPE_ARGUMENT = {"Node": 0, "find_type": 0, "ids_of": 0, "has_ports_from_a_file": 0, "add": 1}
"""The functions that take a node type, and the position of that argument."""
NOT_NODES = {"canvas_size", "gradient", "text", *FIELD_TYPES}
"""A uniform of the exports, and the types of ports."""


def library_names():
    return set(node_types()) - STRUCTURAL


def strings_in(tree, constants):
    """Also those that are reached through a module's constants."""
    for each in ast.walk(tree):
        if isinstance(each, ast.Name) and each.id in constants:
            yield from strings_in(constants[each.id], {})
        elif isinstance(each, ast.Constant) and isinstance(each.value, str):
            yield each.value


def is_node_type(expression):
    return ast.unparse(expression).endswith((".type", "type.name"))


def type_positions(tree):
    """The parts of a module that stand for a node type."""
    for each in ast.walk(tree):
        match each:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in TYPE_ARGUMENT:
                yield from each.args[TYPE_ARGUMENT[name] :][:1]
            case ast.Call(func=ast.Attribute(value=value)) if ast.unparse(value) == "node_types()":
                yield from each.args
            case ast.Subscript() if ast.unparse(each.value) == "node_types()":
                yield each.slice
            case ast.Compare() if is_node_type(each.left):
                yield from each.comparators
            case ast.Match() if is_node_type(each.subject):
                yield from (case.pattern for case in each.cases)
            case ast.MatchMapping():
                pairs = zip(each.keys, each.patterns, strict=True)
                yield from (pattern for key, pattern in pairs if ast.unparse(key) == "'type'")


def node_names_in(source):
    tree, names = ast.parse(source), library_names() - NOT_NODES
    constants = {
        ast.unparse(each.targets[0]): each.value for each in tree.body if isinstance(each, ast.Assign)
    }
    anywhere = {text for text in strings_in(tree, {}) if "_" in text}
    as_types = {text for part in type_positions(tree) for text in strings_in(part, constants)}
    return (anywhere | as_types) & names


@pytest.mark.parametrize("folder", ["runtime", "editor"])
def test_no_library_node_is_named(folder):
    found = {str(file): node_names_in(file.read_text("utf-8")) for file in (ROOT / folder).rglob("*.py")}
    assert {name: nodes for name, nodes in found.items() if nodes} == {}


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("KINDS = ('object_3d',)", "object_3d"),
        ("document.ids_of('render')", "render"),
        ("_TEXTURE = 'texture'\nif node.type == _TEXTURE: pass", "texture"),
        ("Node('delay', {})", "delay"),
        ("scene.add('light', 'sun')", "sun"),
        ("node_types()['curves']", "curves"),
        ("match node:\n    case {'type': 'buffer'}: pass", "buffer"),
        ("match document.nodes[id].type:\n    case 'camera': pass", "camera"),
    ],
)
def test_the_check_finds_each_way_of_naming_a_node(source, name):
    assert node_names_in(source) == {name}
