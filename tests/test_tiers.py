"""Tests that use a browser or an engine are put in the second tier by their fixtures."""

import subprocess
import sys
from pathlib import Path

import pytest

import browsing
import godot_engine

TESTS = """
import pytest
from tiers import require_second_tier

@pytest.fixture
def page(second_tier):
    require_second_tier("a browser")

def test_plain(): pass
def test_in_a_page(page): pass
"""


@pytest.mark.parametrize(
    ("tier", "expected"),
    [("first", ["test_plain"]), ("second", ["test_in_a_page"]), ("all", ["test_plain", "test_in_a_page"])],
)
def test_a_tier_runs_its_own_tests(tier, expected, tmp_path, monkeypatch):
    (tmp_path / "test_it.py").write_text(TESTS)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "support"))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-p", "tiers", f"--tier={tier}", "-qrp"]
    lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    assert [line.partition("::")[2] for line in lines if line.startswith("PASSED")] == expected


def test_a_first_tier_test_cannot_start_a_browser_or_godot(tmp_path):
    with pytest.raises(pytest.fail.Exception, match="starts Chromium must use"), browsing.chromium():
        pass
    with pytest.raises(pytest.fail.Exception, match="starts Godot must use"):
        godot_engine.run_native(tmp_path / "godot", tmp_path)
