import pytest
from PIL import Image

from graphing import graph, node, sprite, wire, write


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    """To work in, and for the journals of batches."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def tint(tmp_path):
    """A graph of `source` × `color` × `gain`, and three sprites of different sizes."""
    (tmp_path / "sprites").mkdir()
    for name, size in {"ant": (9, 7), "bee": (16, 16), "cat": (5, 21)}.items():
        Image.fromarray(sprite(*size)).save(tmp_path / "sprites" / f"{name}.png")
    nodes = {
        "source": node("parameter", kind="image"),
        "color": node("parameter", kind="color", value="#ffffff"),
        "gain": node("parameter", kind="float", value=1),
        "tinted": node("multiply", a=wire("source"), b=wire("color")),
        "scaled": node("multiply", a=wire("tinted"), b=wire("gain")),
    }
    return write(tmp_path / "tint.json", graph(**nodes))


@pytest.fixture
def clock(tmp_path):
    """A graph whose grey level is the number of the frame, for 20 frames."""
    nodes = {"time": node("time"), "it": node("multiply", a=wire("time"), b=10 / 255)}
    return write(tmp_path / "clock.json", graph({"size": [2, 2], "fps": 10, "duration": 2}, **nodes))
