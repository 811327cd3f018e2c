import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import graphing

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The editor's tests move XDG_CACHE_HOME. Mesa's cache stays, so that no process compiles what another has.
os.environ.setdefault(
    "MESA_SHADER_CACHE_DIR", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
)

# A shell's background job is born deaf to Ctrl+C, and so would be the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The other long files come early by their names. So the workers finish together, on short ones."""
    items.sort(key=lambda item: item.path.parent.name != "web")


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would walk thousands of tests.


@pytest.fixture
def own_nodes():
    """Lets a test define node types of its own."""
    with graphing.own_nodes():
        yield


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `fxloom` in an empty folder, and gives its exit code, output and errors."""
    from fxloom._cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
