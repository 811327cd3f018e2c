"""Node graphs for real-time visual effects, compiled to fused GLSL.

    pixels = fxloom.load("recolor").render(source="hero.png", to_1="#e8ebb1")

The names here and in `fxloom.node` are the public API. Everything else is private.
"""

from typing import TYPE_CHECKING, Any

from fxloom._problems import FxloomError, Notice, OpenGLError, UsageError

if TYPE_CHECKING:
    from fxloom._effect import Effect, load, new

__all__ = ["Effect", "FxloomError", "Notice", "OpenGLError", "UsageError", "load", "new"]


def __dir__() -> list[str]:
    """For a notebook's completion, which would not find what is yet to load."""
    return sorted({*globals(), *__all__} - {"TYPE_CHECKING", "Any"})


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that `fxloom --help` does not wait for NumPy."""
    if name in ("Effect", "load", "new"):
        from fxloom import _effect

        return getattr(_effect, name)
    raise AttributeError(f"module 'fxloom' has no attribute {name!r}")
