import gc

import pytest
from hypothesis import HealthCheck, settings

import graphing

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
