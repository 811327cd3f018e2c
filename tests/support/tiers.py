"""A pytest plug-in that sorts the tests into two tiers, and adds the option `--tier` to choose one.

A test is in the second tier if it depends on the fixture `second_tier`, directly or through other fixtures.
Every fixture that starts a browser, an engine or Wine does. All other tests are in the first tier.
"""

import os

import pytest

_FIRST_TIER_TEST = "FXLOOM_FIRST_TIER_TEST"
"""Is set while a test of the first tier runs. Processes that the test starts inherit it."""


def pytest_addoption(parser):
    parser.addoption(
        "--tier",
        choices=["first", "second", "all"],
        default="all",
        help="run the tests that need no browser, engine or Wine (first), those that do (second), or all",
    )


@pytest.fixture(scope="session")
def second_tier():
    """Puts each test that depends on it in the second tier."""


def _tier_of(item):
    return "second" if "second_tier" in getattr(item, "fixturenames", ()) else "first"


def pytest_collection_modifyitems(config, items):
    if (tier := config.getoption("tier")) != "all":
        config.hook.pytest_deselected(items=[item for item in items if _tier_of(item) != tier])
        items[:] = [item for item in items if _tier_of(item) == tier]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(_FIRST_TIER_TEST, "1" if _tier_of(item) == "first" else "")
        return (yield)


def require_second_tier(program):
    """Fail a first-tier test that is about to start `program`, even on a machine where that is installed."""
    if os.environ.get(_FIRST_TIER_TEST):
        pytest.fail(
            f"a test that starts {program} must use one of the fixtures `browser`, `godot` or `second_tier`"
        )
