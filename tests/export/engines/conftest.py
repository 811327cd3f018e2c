import shutil

import pytest

import godot_engine
from browsing import serving
from graphing import write


@pytest.fixture
def export(cli, tmp_path):
    """Exports a gallery graph, or a graph's content as effect.json, and gives the notices."""

    def run(target, graph, *arguments, folder="."):
        source = graph if isinstance(graph, str) else write(tmp_path / "effect.json", graph)
        code, _, errors = cli("export", source, "--target", target, "-o", tmp_path / folder, *arguments)
        assert code == 0, errors
        return errors

    return run


@pytest.fixture(scope="module")
def run_project(second_tier, request, tmp_path_factory):
    if program := shutil.which("godot"):
        yield lambda folder: godot_engine.run_native(program, folder)
        return
    site = tmp_path_factory.mktemp("godot")
    with serving(site) as url:
        page = request.getfixturevalue("browser").new_page()

        def run(folder):
            godot_engine.write_page(folder, site)
            page.goto(f"{url}/godot.html")
            return godot_engine.lines_of(page)

        yield run


@pytest.fixture
def godot(run_project, tmp_path):
    """Runs a script in a project made of the test's folder, and gives its pictures by title."""

    def run(script):
        godot_engine.write_project(tmp_path, script)
        return godot_engine.pictures_in(run_project(tmp_path))

    return run
