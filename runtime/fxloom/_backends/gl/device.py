"""The process's headless OpenGL context, on a thread of its own.

A context belongs to one thread, and the caller's may already have a window's. With its own, fxloom can be
called from any thread and from inside any toolkit.
"""

import atexit
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from queue import SimpleQueue
from threading import Thread, get_ident
from typing import TYPE_CHECKING, Any, TypeVar, cast

from numpy.typing import NDArray

from fxloom._backends.gl.texture_ref import TextureRef
from fxloom._backends.pass_list import PassList, PassRun
from fxloom._base.errors import OpenGLError
from fxloom._codegen.stages import Shader
from fxloom._media.picture import Picture

if TYPE_CHECKING:
    from fxloom._backends.gl.executor import Executor

T = TypeVar("T")
_Reply = SimpleQueue[tuple[Any, BaseException | None]]

_INSTALL = {
    "linux": (
        "Install Mesa, which needs no GPU:\n"
        "  Debian, Ubuntu: sudo apt-get install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri\n"
        "  Fedora: sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers\n"
        "  Arch: sudo pacman -S mesa libglvnd"
    ),
    "win32": "Install the driver from the maker of your graphics card.",
}


class Device:
    """It talks to its thread through plain queues. Ctrl+C inside a Future can leave that one's lock held."""

    def __init__(self) -> None:
        self._process = os.getpid()
        self._requests: SimpleQueue[tuple[Callable[[Executor], Any], _Reply] | None] = SimpleQueue()
        self._thread = Thread(target=self._serve, name="fxloom-gl", daemon=True)
        self._thread.start()
        atexit.register(self._close)

    def _serve(self) -> None:
        executor: Executor | OpenGLError
        try:
            executor = self._executor = _open()
        except OpenGLError as error:
            executor = error
        while request := self._requests.get():
            request[1].put(_outcome(request[0], executor))
            del request  # Or its textures would stay claimed until the next one.

    def _close(self) -> None:
        self._requests.put(None)
        self._thread.join()

    def _call(self, work: Callable[["Executor"], T]) -> T:
        if os.getpid() != self._process:
            raise OpenGLError('OpenGL does not survive a fork; start worker processes with "spawn"')
        if get_ident() == self._thread.ident:
            return work(self._executor)
        if not self._thread.is_alive():
            raise OpenGLError("OpenGL is closed, as the program is ending")
        reply: _Reply = SimpleQueue()
        self._requests.put((work, reply))
        result, error = reply.get()
        if error:
            raise error
        return cast(T, result)

    def together(self, calls: Callable[[], T]) -> T:
        """Make many calls on the device's own thread, which spares each of them two switches of thread."""
        return self._call(lambda _: calls())

    def run(
        self,
        task: PassList,
        jobs: Sequence[PassRun],
        given: Mapping[str, Picture | TextureRef],
        wanted: Sequence[str],
    ) -> dict[str, TextureRef]:
        """Run whichever jobs are needed for the wanted textures, and were not run with the same inputs."""
        return self._call(lambda executor: executor.run(task, jobs, given, wanted))

    def pixels(
        self,
        task: PassList,
        jobs: Sequence[PassRun],
        given: Mapping[str, Picture | TextureRef],
        wanted: Sequence[str],
    ) -> dict[str, NDArray[Any]]:
        """The same, and gives each as (height, width, channels), in its own format."""

        def work(executor: "Executor") -> dict[str, NDArray[Any]]:
            return {
                name: executor.read(held) for name, held in executor.run(task, jobs, given, wanted).items()
            }

        return self._call(work)

    @contextmanager
    def timing(self) -> Iterator[dict[tuple[str, ...], float]]:
        """The seconds of each pass that is drawn inside, by its targets. Each is run anew and waited for."""
        times: dict[tuple[str, ...], float] = {}
        self._call(lambda executor: executor.time_passes(times))
        try:
            yield times
        finally:
            self._call(lambda executor: executor.time_passes(None))

    def check_es(self, shader: Shader) -> bool:
        """Fail if a GLSL ES shader does not compile. False if the driver has no compiler for those."""
        return self._call(lambda executor: executor.check_es(shader))

    def finish(self) -> None:
        """Wait until the driver has done all that it was asked to."""
        self._call(lambda executor: executor.finish())

    def describe(self) -> dict[str, Any]:
        """The driver, its limits, and counts of the work done so far."""
        return self._call(lambda executor: executor.describe())


def _outcome(work: Callable[["Executor"], Any], executor: "Executor | OpenGLError") -> tuple[Any, Any]:
    try:
        return (None, executor) if isinstance(executor, OpenGLError) else (work(executor), None)
    except BaseException as error:
        return None, error


def _open() -> "Executor":
    try:
        from fxloom._backends.gl.context import make_current

        keep_alive = make_current()
        from fxloom._backends.gl.executor import Executor

        return Executor(keep_alive)
    except Exception as error:  # A missing library shows as almost any exception, even on import.
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        advice = _INSTALL.get(sys.platform, "")
        raise OpenGLError(f"no OpenGL 3.3 is to be had ({reason}). {advice}".strip()) from error


@cache
def shared_device() -> Device:
    """The process's device. It opens in the background, so asking early hides the wait."""
    return Device()
