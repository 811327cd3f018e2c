"""The OpenGL device of the frame program. It runs on the thread that owns the context."""

import os
import struct
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fxloom._backends.checker import LimitChecker
from fxloom._backends.gl import direct
from fxloom._backends.gl.core import GL, integer
from fxloom._backends.gl.drawing import Drawer
from fxloom._backends.gl.region import Region, ScreenEncoding
from fxloom._backends.gl.region_reader import RegionReader
from fxloom._backends.gl.texture_ref import TextureRef
from fxloom._backends.gl.textures import Pool, PooledTexture
from fxloom._base.errors import NOWHERE, located
from fxloom._codegen.frame.interface import CachedPass, DrawRun, PassRun
from fxloom._codegen.frame.program import FrameFunction
from fxloom._codegen.stages import Shader
from fxloom._compile.profile import DeviceProfile, profile_for
from fxloom._ir.draw import PREVIOUS
from fxloom._ir.payloads import TextureDescriptor
from fxloom._media.picture import Picture

T = TypeVar("T")
_PICTURES = {
    "uint8": TextureDescriptor("rgba8"),
    "uint16": TextureDescriptor("rgba16"),
    "float32": TextureDescriptor("rgba32f"),
}
_TARGET_MARKS = (b"0", b"1", b"2", b"3", b"4")
_pack_counts = struct.Struct("3d").pack


class GLDevice(LimitChecker):
    """A key is a hash of all that went into a texture, so an edited graph finds the passes it left alone."""

    empty_key = b"empty"

    def __init__(self, context: object, profile: DeviceProfile | None) -> None:
        super().__init__()
        self._context = context
        self.profile = profile or profile_for(direct.get_string(GL.GL_RENDERER).decode())
        self._drawer = Drawer(self.profile)
        self._region_reader = RegionReader(self._drawer)
        self._pool = Pool(integer(GL.glGetIntegerv, GL.GL_MAX_TEXTURE_SIZE))
        self.release, self.store = self._pool.release, self._pool.label
        self._picture_keys = weakref.WeakKeyDictionary[Picture, bytes]()
        self._pictures = weakref.WeakValueDictionary[bytes, Picture]()
        self._latest = weakref.WeakKeyDictionary[FrameFunction, Mapping[str, bytes]]()
        self._kept: set[bytes | None] | None = None
        self._unclaimed: deque[PooledTexture] = deque()  # Filled from any thread, as references die.
        self._place = NOWHERE
        self._passes_run = 0
        self._salt = b""
        self._times: dict[tuple[str, ...], float] | None = None
        self._began, self._iteration = 0.0, 0
        self._upload(np.zeros((1, 1, 4), np.uint8), self.empty_key).claims += 1

    def run(self, work: Callable[["GLDevice"], T]) -> T:
        """Call `work`. If it fails, free the textures that it held, and blame the pass being drawn."""
        while self._unclaimed:
            texture = self._unclaimed.popleft()
            texture.claims -= 1
            self.release(texture)
        try:
            return work(self)
        except BaseException:
            self._pool.release_unclaimed()
            place, self._place = self._place, NOWHERE
            with located(place):
                raise

    def picture_key(self, picture: Picture) -> bytes:
        if (key := self._picture_keys.get(picture)) is None:
            key = self._picture_keys[picture] = os.urandom(16)
            self._pictures[key] = picture
        return key

    def content_keys(self, cached: CachedPass) -> list[bytes]:
        run = cached.run
        parts = [_pack_counts(run.width, run.height, run.repeat), run.clear_colors]
        parts += [run.work.digest, *cached.input_keys]
        for draw in run.draws:
            parts += draw.call.digest, draw.uniforms, draw.instances.to_bytes(8)
        if PREVIOUS in cached.reads:  # It has the key of an empty image.
            parts.append(bytes(name == PREVIOUS for name in cached.reads))
        key = blake2b(b"".join(parts), digest_size=16, salt=self._salt).digest()
        return [key + mark for mark in _TARGET_MARKS[: len(run.work.targets)]]

    def keep(self, function: FrameFunction, keys: Mapping[str, bytes]) -> None:
        if function not in self._latest:  # Also what is skipped now, so that no later value has to wait.
            self._drawer.adopt(function)
        self._drawer.collect()
        self._latest[function], self._kept = keys, None

    def hold(self, key: bytes) -> PooledTexture | None:
        texture = self._pool.hold(key)
        if texture is None and (picture := self._pictures.get(key)):
            return self._upload(picture.pixels, key)
        return texture

    def _acquire(self, size: tuple[int, int], descriptor: TextureDescriptor) -> PooledTexture:
        if self._kept is None:
            self._kept = set().union(*(keys.values() for keys in self._latest.values()))
        return self._pool.acquire(size, descriptor, self._kept)

    def _upload(self, pixels: NDArray[Any], key: bytes) -> PooledTexture:
        texture = self._acquire((pixels.shape[1], pixels.shape[0]), _PICTURES[pixels.dtype.name])
        self._drawer.upload(texture, pixels)
        self.store(texture, key)
        return texture

    def create_target(self, run: PassRun, index: int) -> PooledTexture:
        self._place = run.work.source.place
        return self._acquire((int(run.width), int(run.height)), run.work.textures[index])

    def begin_pass(self, run: PassRun, targets: Sequence[PooledTexture], start_depth: PooledTexture) -> None:
        if self._times is not None:
            GL.glFinish()
            self._began, self._iteration = perf_counter(), 0
        self._drawer.begin(run, targets, start_depth)

    def draw(self, draw: DrawRun, textures: Sequence[PooledTexture], iteration: int) -> None:
        self._iteration = iteration
        self._drawer.draw(draw, textures, iteration)

    def end_pass(self, run: PassRun, targets: Sequence[PooledTexture]) -> None:
        self._drawer.end(targets)
        self._passes_run += 1
        self._place = NOWHERE
        if self._times is not None:
            GL.glFinish()
            earlier_repeats = self._times[tuple(run.targets)] if self._iteration else 0
            self._times[tuple(run.targets)] = earlier_repeats + perf_counter() - self._began

    def time_passes(self, times: dict[tuple[str, ...], float] | None) -> None:
        """From now on, note each pass's seconds by its targets. No earlier result is used again."""
        self._times = times
        if times is not None:
            self._salt = os.urandom(16)
            self._caches.clear()

    def claim(self, texture: PooledTexture) -> TextureRef:
        """Return a reference that holds a texture for as long as it lives, on any thread."""
        assert texture.key
        self._pool.hold(texture.key)
        texture.claims += 1
        reference = TextureRef(texture.key, texture.size, texture.format, texture.byte_count)
        weakref.finalize(reference, self._unclaimed.append, texture)
        return reference

    def read(self, texture: PooledTexture) -> NDArray[Any]:
        """Return the pixels as (height, width, channels), in the texture's own format."""
        return self._drawer.read(texture)

    def read_region(
        self, reference: TextureRef, region: Region, encoding: ScreenEncoding, pixels: NDArray[np.uint8]
    ) -> None:
        """Fill `pixels`, which are (height, width, 4), with a region of a claimed texture."""
        texture = self._pool.hold(reference.key)
        assert texture
        self._region_reader.read(texture, region, encoding, pixels)
        self.release(texture)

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
