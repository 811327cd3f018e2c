"""Making an OpenGL 3.3 core context current, with no window and no display server."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

_SURFACELESS = 0x31DD  # EGL_PLATFORM_SURFACELESS_MESA
_DEVICE = 0x313F  # EGL_PLATFORM_DEVICE_EXT


def make_current() -> object:
    """Give this thread a context. It lasts as long as the object returned."""
    stack = ExitStack()
    if sys.platform == "darwin":
        from OpenGL.CGL import headless_context

        stack.enter_context(headless_context(profile="core3"))
    elif sys.platform == "win32":
        from OpenGL.WGL.offscreen import headless_context

        stack.enter_context(headless_context(1, 1, profile="core", version=(3, 3)))
    else:
        _make_egl_current()
    from OpenGL.dispatch import use_debug_output

    # It would load all of `OpenGL.GL`, and make the driver work in step with its caller.
    use_debug_output(False)  # type: ignore[no-untyped-call]
    return stack


def _make_egl_current() -> None:
    os.environ.setdefault("EGL_LOG_LEVEL", "fatal")  # Mesa warns of each device that it may not open.
    from OpenGL import EGL
    from OpenGL.error import Error

    attributes = [
        *(EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3),
        *(EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL.EGL_NONE),
    ]
    wanted = [
        EGL.EGL_SURFACE_TYPE,
        EGL.EGL_PBUFFER_BIT,
        EGL.EGL_RENDERABLE_TYPE,
        EGL.EGL_OPENGL_BIT,
        EGL.EGL_NONE,
    ]
    for platform, native in _egl_platforms():
        try:
            display = EGL.eglGetPlatformDisplay(platform, native, None)
            EGL.eglInitialize(display, None, None)
            EGL.eglBindAPI(EGL.EGL_OPENGL_API)
            config, count = EGL.EGLConfig(), EGL.EGLint()
            EGL.eglChooseConfig(display, _ints(wanted), ctypes.pointer(config), 1, ctypes.pointer(count))
            context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, _ints(attributes))
            if context and EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context):
                return
        except Error:
            continue
    raise RuntimeError("no EGL device gives such a context")


def _egl_platforms() -> Iterator[tuple[int, Any]]:
    """GPUs first, then software. EGL's default display needs a display server, so it is not tried."""
    from OpenGL.EGL.devices import devices

    software_only = os.environ.get("LIBGL_ALWAYS_SOFTWARE", "0").lower() in ("1", "true")
    for device in sorted(devices(), key=lambda device: device.software):
        if device.software or not software_only:
            yield _DEVICE, device.handle
    yield _SURFACELESS, None


def _ints(values: list[int]) -> Any:
    return (ctypes.c_int32 * len(values))(*values)
