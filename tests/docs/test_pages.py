"""The manual says what the code does: its examples run and its lists are whole."""

import json
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import fxloom
from fxloom import _cli, node

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [
    "3d",
    "animation",
    "architecture",
    "batch",
    "command-line",
    "curves",
    "exports",
    "file-format",
    "filters",
    "gallery",
    "geometry-2d",
    "godot",
    "isf",
    "lighting-3d",
    "models",
    "particles",
    "python",
    "recolor",
    "shader-graph",
    "sheets",
    "text",
    "time",
    "unity",
    "version-control",
    "web",
    "writing-nodes",
]


def text_of(page):
    return (DOCS / f"{page}.md").read_text(encoding="utf-8")


def blocks(page):
    """Each example's language, the file that it is, if any, and its text."""
    return re.findall(
        r"^```(sh|python|json|csv|glsl) ?(\S*)\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", PAGES)
def test_a_page_s_examples_run_in_order(page, cli, tmp_path, own_nodes):
    shutil.copytree(ROOT / "graphs" / "assets", tmp_path, dirs_exist_ok=True)
    names = {"__name__": "example"}
    assert blocks(page)
    for language, file, text in blocks(page):
        if language in ("json", "csv", "glsl"):
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(text)
        elif language == "python":
            exec(text, names)
        else:
            for line in text.replace("\\\n", "").splitlines():
                program, *arguments = shlex.split(line)
                code, _, errors = cli(*arguments)
                assert (program, code, errors) == ("fxloom", 0, ""), line


def test_the_readme_s_examples_run_in_a_checkout(cli, tmp_path):
    shutil.copytree(ROOT / "graphs" / "assets", tmp_path / "graphs" / "assets")
    (*_, (_, _, commands), (_, _, program)) = blocks("../README")
    for line in commands.replace("\\\n", "").splitlines():
        script, *arguments = shlex.split(line)
        assert (script, cli(*arguments)[0]) == ("scripts/start", 0), line
    exec(program, {})
    assert {path.name for path in tmp_path.iterdir()} == {"graphs", "out"}


def test_every_command_and_option_is_mentioned(cli):
    text = text_of("command-line")
    commands = set(_cli.COMMANDS)
    assert commands == set(re.findall(r"^\| `(\w+)[^`]*` \|.*\| (?:yes|no) \|$", text, re.MULTILINE))
    for command in commands:
        options = set(re.findall(r"--\w+", cli(command, "--help")[1]))
        assert options - set(re.findall(r"--\w+", text)) == set(), command


def test_the_node_example_is_the_plug_in_that_is_tested():
    assert blocks("writing-nodes")[0][2] == (ROOT / "examples" / "plugin" / "fxloom_ink.py").read_text()


def test_every_name_of_the_node_api_is_mentioned():
    assert set(node.__all__) - set(re.findall(r"`@?(\w+)", text_of("writing-nodes"))) == set()


@pytest.mark.parametrize("path", sorted((ROOT / "graphs").glob("*.json")), ids=lambda path: path.stem)
def test_the_gallery_page_has_a_graph_s_parameters_and_their_defaults(path):
    section = text_of("gallery").partition(f"\n## {path.stem}\n")[2].partition("\n## ")[0]
    if f"(gallery/{path.stem}.md)" in text_of("gallery"):
        section = text_of(f"gallery/{path.stem}").partition("\n## Parameters\n")[2].partition("\n## ")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", section, re.MULTILINE))
    numbered = {
        f"{stem}{number}"
        for stem, last in re.findall(r"`(\w+_)0` … `\1(\d+)`", section)
        for number in range(int(last) + 1)
    }
    nodes = json.loads(path.read_text(encoding="utf-8"))["nodes"]
    assert {*listed, *numbered} == {id for id, each in nodes.items() if each["type"] == "parameter"}
    for name, default in listed.items():
        value = nodes[name]["inputs"].get("sample", nodes[name]["inputs"]["value"])
        assert isinstance(value, dict | list) or default in (f"`{value}`", f"`{json.dumps(value)}`")


def test_the_python_page_lists_every_public_name_and_no_other():
    table = text_of("python").partition("\n## The public names\n")[2].partition("\n## ")[0]
    cells = " ".join(re.findall(r"^\| (`.*?`) \|", table, re.MULTILINE))
    members = {f"Effect.{name}" for name in dir(fxloom.load("recolor")) if not name.startswith("_")}
    assert set(re.findall(r"`([\w.]+)[(`]", cells)) == {*fxloom.__all__, *members} - {"Effect"}
    modules = {module.name for module in pkgutil.iter_modules(fxloom.__path__)}
    assert {name for name in modules if not name.startswith("_")} == {"node"}
