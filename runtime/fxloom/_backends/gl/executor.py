"""The executor: it runs the jobs whose results the pool does not already hold. It knows no node."""

import os
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import zip_longest
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._backends.gl import direct
from fxloom._backends.gl.core import GL, integer
from fxloom._backends.gl.drawing import Drawer
from fxloom._backends.gl.texture_ref import TextureRef
from fxloom._backends.gl.textures import Pool, Texture
from fxloom._backends.pass_list import PassList, PassRun
from fxloom._base.errors import FxloomError, located
from fxloom._codegen.stages import Shader
from fxloom._ir.draw import PREVIOUS
from fxloom._media.picture import Picture

_PICTURE_FORMATS = {"uint8": "rgba8", "uint16": "rgba16", "float32": "rgba32f"}
_NOTHING = b"nothing"
_Hashed = tuple[Sequence[PassRun], dict[str, bytes]]
_TARGET_MARKS = (b"0", b"1", b"2", b"3")


class Executor:
    def __init__(self, context: object) -> None:
        self._context = context
        self._drawer = Drawer()
        self._pool = Pool(integer(GL.glGetIntegerv, GL.GL_MAX_TEXTURE_SIZE))
        self._picture_keys: weakref.WeakKeyDictionary[Picture, bytes] = weakref.WeakKeyDictionary()
        self._latest: weakref.WeakKeyDictionary[PassList, set[bytes]] = weakref.WeakKeyDictionary()
        self._hashed: weakref.WeakKeyDictionary[PassList, _Hashed] = weakref.WeakKeyDictionary()
        self._let_go: deque[Texture] = deque()  # Filled from any thread, as claims die.
        self._passes_run = 0
        self._salt = b""
        self._times: dict[tuple[str, ...], float] | None = None
        self._upload(np.zeros((1, 1, 4), np.uint8), _NOTHING, set())

    def run(
        self,
        task: PassList,
        jobs: Sequence[PassRun],
        given: Mapping[str, Picture | TextureRef],
        wanted: Sequence[str],
    ) -> dict[str, TextureRef]:
        while self._let_go:
            self._pool.release(self._let_go.popleft())
        if task not in self._latest:  # Also what is skipped now, so that no later value has to wait.
            self._drawer.adopt(task)
        self._drawer.collect()
        keys = self._keys(task, jobs, given)
        self._latest[task] = set(keys.values())
        keep: set[bytes | None] = set().union(*self._latest.values())
        textures: dict[str, Texture] = {}
        try:
            # Backwards, to find what is missing; whatever is here is held, so that nothing overwrites it.
            todo, last_readers = [], dict[str, PassRun | None].fromkeys(wanted)
            for job in reversed(jobs):
                missing = False
                for name in job.work.targets:
                    missing |= name in last_readers and not self._hold(name, keys, textures)
                if missing:
                    todo.append(job)
                    for name in job.reads:
                        last_readers.setdefault(name, job)
            for name in last_readers.keys() & given.keys() | last_readers.keys() - keys.keys():
                if not self._hold(name, keys, textures) and isinstance(picture := given[name], Picture):
                    textures[name] = self._upload(picture.pixels, keys[name], keep)
            for job in reversed(todo):
                try:  # A pass just run may have turned out to be the same work.
                    if not all(
                        name in textures or self._hold(name, keys, textures) for name in job.work.targets
                    ):
                        (self._run if self._times is None else self._timed_run)(job, keys, keep, textures)
                except FxloomError:
                    with located(job.work.place):
                        raise
                for name in (*job.reads, *job.work.targets):
                    if last_readers.get(name, job) is job and name in textures:
                        self._pool.release(textures.pop(name))
            return {name: self._claim(keys.get(name, _NOTHING)) for name in wanted}
        finally:
            for texture in textures.values():
                self._pool.release(texture)

    def _keys(
        self, task: PassList, jobs: Sequence[PassRun], given: Mapping[str, Picture | TextureRef]
    ) -> dict[str, bytes]:
        """For each texture, a hash of all that goes into it."""
        keys = {
            name: image.key
            if isinstance(image, TextureRef)
            else self._picture_keys.get(image) or self._picture_keys.setdefault(image, os.urandom(16))
            for name, image in given.items()
        }
        earlier, last = self._hashed.get(task, ((), {}))
        if [job.work.targets for job in earlier] != [job.work.targets for job in jobs]:
            earlier, last = (), {}
        changed = {name for name, key in keys.items() if last.get(name) != key}
        keys = last | keys
        for job, before in zip_longest(jobs, earlier):
            if job is before and changed.isdisjoint(job.reads):
                continue
            changed.update(job.work.targets)
            read = b"".join([keys.get(name, _NOTHING) for name in job.reads])
            key = blake2b(job.export_input + read, digest_size=16, salt=self._salt).digest()
            for at, name in enumerate(job.work.targets):
                keys[name] = key + _TARGET_MARKS[at]
        self._hashed[task] = jobs, keys
        return keys

    def _hold(self, name: str, keys: Mapping[str, bytes], textures: dict[str, Texture]) -> bool:
        if texture := self._pool.hold(keys.get(name, _NOTHING)):
            textures[name] = texture
        return texture is not None

    def _upload(self, pixels: NDArray[Any], key: bytes, keep: set[bytes | None]) -> Texture:
        texture = self._pool.acquire(
            (pixels.shape[1], pixels.shape[0]), _PICTURE_FORMATS[pixels.dtype.name], keep
        )
        self._drawer.upload(texture, pixels)
        self._pool.label(texture, key)
        return texture

    def _run(
        self, job: PassRun, keys: Mapping[str, bytes], keep: set[bytes | None], textures: dict[str, Texture]
    ) -> None:
        scratch: list[Texture] = []

        def acquire(format: str) -> Texture:
            scratch.append(self._pool.acquire(job.size, format, keep))
            return scratch[-1]

        try:
            depth = acquire("depth") if job.work.has_depth else None
            sides = [list(map(acquire, job.work.formats)) for _ in range(2 if job.repeat > 1 else 1)]
            previous = textures[job.start]
            for iteration in range(max(job.repeat, 1)):
                targets = sides[iteration % 2]
                self._drawer.draw(job, targets, depth, textures | {PREVIOUS: previous}, iteration)
                previous = targets[0]
                self._passes_run += 1
            for name, texture in zip(job.work.targets, targets, strict=True):
                self._pool.label(texture, keys[name])
                if name not in textures:
                    self._hold(name, keys, textures)
        finally:
            for texture in scratch:
                self._pool.release(texture)

    def time_passes(self, times: dict[tuple[str, ...], float] | None) -> None:
        """From now on, note each pass's seconds by its targets. No earlier result is used again."""
        self._times = times
        if times is not None:
            self._salt = os.urandom(16)
            self._hashed.clear()

    def _timed_run(self, job: PassRun, *arguments: Any) -> None:
        assert self._times is not None
        GL.glFinish()
        start = perf_counter()
        self._run(job, *arguments)
        GL.glFinish()
        self._times[job.work.targets] = perf_counter() - start

    def _claim(self, key: bytes) -> TextureRef:
        texture = self._pool.hold(key)
        assert texture
        claim = TextureRef(key, texture.size, texture.format, texture.byte_count)
        weakref.finalize(claim, self._let_go.append, texture)
        return claim

    def read(self, image: TextureRef) -> NDArray[Any]:
        texture = self._pool.hold(image.key)
        assert texture
        try:
            return self._drawer.read(texture)
        finally:
            self._pool.release(texture)

    def check_es(self, shader: Shader) -> bool:
        count = integer(GL.glGetIntegerv, GL.GL_NUM_EXTENSIONS)
        if all(
            direct.get_string_at(GL.GL_EXTENSIONS, at) != b"GL_ARB_ES3_compatibility" for at in range(count)
        ):
            return False
        self._drawer.programs.get(shader)
        return True

    def finish(self) -> None:
        GL.glFinish()

    def describe(self) -> dict[str, Any]:
        self._drawer.collect()
        return {
            "version": direct.get_string(GL.GL_VERSION).decode(),
            "renderer": direct.get_string(GL.GL_RENDERER).decode(),
            "max_side": self._pool.max_side,
            "texture_bytes": self._pool.total_bytes,
            "programs_compiled": self._drawer.programs.compiled,
            "programs": len(self._drawer.programs.cache),
            "meshes": len(self._drawer.meshes),
            "passes_run": self._passes_run,
        }
