"""Exports, opened in headless Chromium. A test fails if the console shows an error or a warning."""

import pytest

from browsing import serving
from graphing import write

_HARMLESS = ("GPU stall due to ReadPixels", "CONTEXT_LOST_WEBGL")


@pytest.fixture(scope="module")
def new_page(browser):
    """Pages with the same options are tabs of one window, which takes far longer to open than a tab."""
    contexts = {}

    def open_tab(**options):
        if (key := repr(sorted(options.items()))) not in contexts:
            contexts[key] = browser.new_context(**options)
            contexts[key].new_page()  # The window would close with its last tab.
        return contexts[key].new_page()

    return open_tab


@pytest.fixture
def visit(new_page):
    """Opens a URL. A page starts paused, since it is asked for reduced motion."""
    pages, complaints = [], []

    def note(message):
        if message.type in ("error", "warning") and not any(text in message.text for text in _HARMLESS):
            complaints.append(message.text)

    def open_page(url, script="", **options):
        pages.append(page := new_page(**{"reduced_motion": "reduce", **options}))
        page.set_default_timeout(120_000)
        page.on("console", note)
        page.on("pageerror", complaints.append)
        page.add_init_script(script)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def exported(cli, tmp_path, visit):
    """Exports a gallery graph, or a graph's content as effect.json, and opens its page from disk."""

    def export(graph, *arguments, **options):
        source = graph if isinstance(graph, str) else write(tmp_path / "effect.json", graph)
        code, printed, errors = cli("export", source, "--target", "web", "-o", tmp_path, *arguments)
        assert code == 0, errors
        page = visit((tmp_path / printed.splitlines()[0]).as_uri(), offline=True, **options)
        page.wait_for_function("window.fxloom || document.getElementById('message').textContent")
        return page

    return export


@pytest.fixture
def served(tmp_path):
    """The URL of the test's folder."""
    with serving(tmp_path) as url:
        yield url
