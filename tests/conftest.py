import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import browsing
import graphing

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The editor's tests move XDG_CACHE_HOME. Mesa's cache stays, so that no process compiles what another has.
os.environ.setdefault(
    "MESA_SHADER_CACHE_DIR", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
)

# As in the command line: tracing makes many objects and little garbage, so frequent collections are wasted.
gc.set_threshold(50_000, 20, 20)

# A shell's background job ignores Ctrl+C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Start with the web tests, which are long, so that the workers finish together on short files."""
    items.sort(key=lambda item: item.path.parent.name != "web")


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would walk thousands of tests.


def pytest_unconfigure():
    gc.unfreeze()  # Frozen objects are never freed, so OpenImageIO's binding would report them as leaks.


@pytest.fixture(scope="module")
def browser(second_tier):
    """Headless Chromium."""
    with browsing.chromium() as launched:
        yield launched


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
