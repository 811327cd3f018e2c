"""Prepares documents for drawing, and reuses what earlier documents compiled or decoded."""

import math
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from fxloom._backends.gl import DeviceThread, shared_device
from fxloom._base import limits
from fxloom._base.errors import (
    FxloomError,
    OpenGLError,
    Problem,
    SourceLocation,
    UsageError,
    located,
    suggest,
)
from fxloom._base.timeline import Timeline
from fxloom._codegen.frame.program import FrameProgram
from fxloom._compile.expand import expand
from fxloom._compile.flat_graph import FlatGraph, flat_id
from fxloom._compile.footprint import Sizes
from fxloom._compile.inputs import input_name
from fxloom._compile.plan import DURATION, LARGE_CANVAS, STEP_RATE
from fxloom._compile.profile import DeviceProfile
from fxloom._compile.trace import Trace
from fxloom._document.library import Library
from fxloom._document.model import Document, stated_padding
from fxloom._ir.fold import CANVAS, PADDING, RESOLUTION
from fxloom._ir.trace_context import Inspection, PictureFile
from fxloom._media.image_cache import ImageCache
from fxloom._media.picture import Picture
from fxloom._playback.simulation import Simulations
from fxloom._registry.structural_names import OUTPUT, PARAMETER
from fxloom._render.auto_padding import (
    NO_PADDING,
    NeededPadding,
    Padding,
    PaddingInput,
    can_overflow,
    needed_padding,
)
from fxloom._render.auto_size import DEFAULT_SIZE, canvas_picture, decoded, needed_nodes
from fxloom._render.auto_timing import auto_timeline, key_times
from fxloom._render.compiled import Compiled, CompileKey, compile_output, refreshed
from fxloom._render.mask_sizes import require_fitting_masks
from fxloom._render.motion_blur import Shutter
from fxloom._render.request import RenderRequest

_KEYS_KEPT = 512
_VARIANTS_KEPT = 4
_KEYS_WITH_VARIANTS = 16
"""Only the latest keys keep their earlier compilations, for undo. Each holds its programs in the driver."""


class CanvasPadding(NamedTuple):
    """The padding of a whole graph, with a notice for each output that it cannot hold."""

    padding: Padding
    notices: tuple[Problem, ...] = ()


class Renderer:
    """Owns the caches of compiled outputs, decoded pictures and simulations.

    With `all_live`, as in the editor, every literal is a uniform, so changing one compiles nothing. It
    compiles for its device's profile. Given a `profile`, it can compile without opening the device.
    """

    def __init__(
        self, all_live: bool = False, profile: DeviceProfile | None = None, device: DeviceThread | None = None
    ) -> None:
        self.device = device or shared_device(open_now=False)
        self.all_live = all_live
        self._profile = (lambda: profile) if profile else self.device.profile
        self.library, self.image_cache, self.simulations = Library(), ImageCache(), Simulations()
        self._compiled: OrderedDict[CompileKey, list[Compiled]] = OrderedDict()
        self._inspection_results: WeakKeyDictionary[Picture, dict[Inspection, str | None]] = (
            WeakKeyDictionary()
        )
        self.paddings: WeakKeyDictionary[FrameProgram, tuple[object, NeededPadding]] = WeakKeyDictionary()
        """The last measured padding of each frame program, with the values that it was measured for."""

    def prepare(
        self, document: Document, graph: FlatGraph | None = None, padding: Padding | None = None
    ) -> "PreparedGraph":
        """Prepares a document for drawing. `graph` is its flat graph, if the caller has already expanded it.

        `padding` stands in for an automatic padding, which is then not measured.
        """
        self.image_cache.begin_render(Timeline().with_stated(document.canvas).fps)
        return PreparedGraph(self, document, graph, padding)

    def compile(self, prepared: "PreparedGraph", compile_key: CompileKey, sizes: Sizes) -> Compiled:
        variants = self._compiled.setdefault(compile_key, [])
        self._compiled.move_to_end(compile_key)
        if len(self._compiled) > _KEYS_KEPT:
            self._compiled.popitem(last=False)
        for older in islice(reversed(self._compiled.values()), _KEYS_WITH_VARIANTS, _KEYS_WITH_VARIANTS + 1):
            del older[1:]
        for index, variant in enumerate(variants):
            found = refreshed(variant, prepared.graph, self.image_cache, prepared.fits)
            if found and found.serves(sizes, self.image_cache):
                del variants[index]
                break
        else:
            # Cuts change the rounding, which in a render must depend on the graph alone.
            cuts = variants[0].frame_program.plan.cuts if variants and self.all_live else frozenset()
            found = compile_output(
                prepared.graph, compile_key, self.image_cache, prepared.fits, self._profile, sizes, cuts
            )
        variants[:] = [found, *variants[: _VARIANTS_KEPT - 1]]
        return found

    def picture_notices(self, traced: Trace, pictures: Mapping[str, Picture]) -> list[Problem]:
        """Return the notices from reading the pictures, and from the nodes that inspect them."""
        locations = {name: use.file._place for name, use in traced.pictures.items()}
        found = [(text, locations[name]) for name, picture in pictures.items() for text in picture.notices]
        for name, inspection, location in traced.inspections:
            results = self._inspection_results.setdefault(pictures[name], {})
            if inspection not in results:
                results[inspection] = inspection(pictures[name].pixels)
            found.append((results[inspection] or "", location))
        return [Problem(text, location, "notice") for text, location in dict.fromkeys(found) if text]


class PreparedGraph:
    """An expanded document with its canvas's size, padding and timing. It makes render requests."""

    def __init__(
        self, renderer: Renderer, document: Document, graph: FlatGraph | None, padding: Padding | None
    ) -> None:
        self.renderer, self.document = renderer, document
        known = stated_padding(document.canvas) or padding
        self._padding = CanvasPadding(known) if known else None
        self.graph = dict(graph) if graph else expand(document, renderer.library)
        self._parameter_inputs = {input_name(flat_id(id), "value") for id in document.ids_of(PARAMETER)}

    def with_nodes(self, nodes: FlatGraph) -> "PreparedGraph":
        """Returns a copy with the same canvas, and with these nodes added to the flat graph or replaced."""
        other = copy(self)
        other.graph, other.sizer = {**self.graph, **nodes}, self.sizer
        other.timeline, other._padding = self.timeline, self.canvas_padding
        return other

    @cached_property
    def _needed(self) -> set[str]:
        return needed_nodes(self.graph)

    @cached_property
    def sizer(self) -> PictureFile | None:
        """The picture that gives an `auto` canvas its size, if there is one."""
        return canvas_picture(self.graph, self._needed) if self.document.canvas["size"] == "auto" else None

    @cached_property
    def canvas_size(self) -> tuple[int, int]:
        size = self.document.canvas["size"]
        if size == "auto":
            return (
                decoded(self.graph, self.sizer, self.renderer.image_cache).size
                if self.sizer
                else DEFAULT_SIZE
            )
        return int(size[0]), int(size[1])

    @cached_property
    def timeline(self) -> Timeline:
        return auto_timeline(
            self.graph,
            self._needed,
            self.document.canvas,
            lambda: self.canvas_size,
            self.renderer.image_cache,
        )

    @property
    def canvas_padding(self) -> CanvasPadding:
        """The stated or the measured padding. Measuring may need OpenGL."""
        if self._padding is None:
            self._padding = self.measure_padding()
        return self._padding

    @property
    def padding(self) -> Padding:
        """The horizontal and the vertical padding, in pixels."""
        return self.canvas_padding.padding

    def measure_padding(self) -> CanvasPadding:
        """Returns the largest padding that any output needs, whatever padding was given."""
        return self._padding_for(self._unpadded_outputs((8,)))

    def _unpadded_outputs(self, depths: tuple[int, ...]) -> dict[str, RenderRequest]:
        """Returns a request without padding for each output, if the canvas has the size of a picture."""
        requests = {}
        for node in map(flat_id, self.document.ids_of(OUTPUT) if self.sizer else ()):
            with _skipping_broken_output():
                requests[node] = self._request(node, "out", 1, depths, CanvasPadding(NO_PADDING))
        return requests

    def _padding_for(self, unpadded: Mapping[str, RenderRequest]) -> CanvasPadding:
        found: dict[str, NeededPadding] = {}
        for node, request in unpadded.items():
            with _skipping_broken_output():
                found[node] = self._padding_of(node, request)
        x, y = (max((each.padding[axis] for each in found.values()), default=0) for axis in (0, 1))
        message = (
            f"the effect reaches further than the largest automatic padding, {x} by {y} pixels, and is cut "
            "off there; make it reach less far, or state the padding"
        )
        limited = (node for node, each in found.items() if each.is_limited)
        return CanvasPadding(
            (x, y), tuple(Problem(message, self.graph[id].place, "notice") for id in limited)
        )

    def _padding_of(self, node: str, plain: RenderRequest) -> NeededPadding:
        if not (self.sizer and can_overflow(plain)):
            return NeededPadding(NO_PADDING)
        key, known = (plain.inputs, plain.pictures, plain.timeline), self.renderer.paddings
        if (frame_program := plain.compiled.frame_program) not in known or known[frame_program][0] != key:

            def padded(padding: Padding, scale: float) -> RenderRequest:
                return self._request(node, "out", scale, (8,), CanvasPadding(padding), trial=True)

            source = decoded(self.graph, self.sizer, self.renderer.image_cache)
            times = key_times(self.graph, self.graph)
            subject = PaddingInput(plain, padded, source, self.sizer._name, times)
            known[frame_program] = key, needed_padding(subject)
        return known[frame_program][1]

    @property
    def padded_size(self) -> tuple[int, int]:
        (width, height), (x, y) = self.canvas_size, self.padding
        return width + 2 * x, height + 2 * y

    def scale_within(self, side: int) -> float:
        """Return the scale, at most 1, at which no side of the picture is longer than this."""
        return min(1, side / max(self.padded_size))

    def fits(self, file: PictureFile) -> bool:
        """Whether shaders may count on a picture having the canvas's size, whichever parameters are set."""
        try:
            names = {file._name, self.sizer._name} if self.sizer else {file._name}
            if self.sizer and len(names) == 1:
                return True
            if not names.isdisjoint(self._parameter_inputs):
                return False
            return decoded(self.graph, file, self.renderer.image_cache).size == self.canvas_size
        except FxloomError:
            return False  # The canvas's own picture is broken, which is reported on its node.

    def output(self, name: str | None = None) -> str:
        """Returns the flat id of an output, or of the default one."""
        outputs = self.document.ids_of(OUTPUT)
        if name is not None and name not in outputs:
            message = f"the graph has no output {name!r}{suggest(name, outputs)}"
            raise UsageError(message, SourceLocation(self.document.path))
        if chosen := name or self.document.default_output:
            return flat_id(chosen)
        broken = next((node.error for node in self.graph.values() if node.error), None)
        raise broken or FxloomError(
            'the graph has no node of type "output"', SourceLocation(self.document.path)
        )

    def request(
        self,
        node: str,
        port: str = "out",
        scale: float = 1,
        depths: tuple[int, ...] = (8,),
        shutter: Shutter | None = None,
    ) -> RenderRequest:
        if self._padding is None:
            unpadded = self._unpadded_outputs(depths)
            self._padding = self._padding_for(unpadded)
            is_plain = (port, scale, shutter, self._padding) == ("out", 1, None, CanvasPadding(NO_PADDING))
            if node in unpadded and is_plain:
                return unpadded[node]
        return self._request(node, port, scale, depths, self._padding, shutter=shutter)

    def _request(
        self,
        node: str,
        port: str,
        scale: float,
        depths: tuple[int, ...],
        canvas_padding: CanvasPadding,
        trial: bool = False,
        shutter: Shutter | None = None,
    ) -> RenderRequest:
        """Builds a request.

        A `trial` measures padding, and shares one Plan across scales, even for pixel art.
        """
        renderer, canvas, padding = self.renderer, self.document.canvas, canvas_padding.padding
        padded = [side + 2 * margin for side, margin in zip(self.canvas_size, padding, strict=True)]
        pixel_art = canvas["pixel_art"] and not (trial and scale != 1)
        pixel_bytes = depths[0] // 2 if depths else 16
        with located(SourceLocation(self.document.path)):
            limits.require_texture(padded[0] * min(scale, 1), padded[1] * min(scale, 1), pixel_bytes)
        try:
            limits.require_texture(padded[0] * scale, padded[1] * scale, pixel_bytes)
        except FxloomError as error:
            raise UsageError(f"at a scale of {scale:g}, {error}") from None
        width, height = (max(1, round(side * scale)) for side in padded)
        scaled = (trial or scale != 1) and not pixel_art
        timeline = self.timeline
        settings = None if any(padding) else NO_PADDING, pixel_art, canvas["tile"], timeline.step_rate
        fixed = (
            not renderer.all_live and canvas["size"] != "auto" and math.prod(self.canvas_size) > LARGE_CANVAS
        )
        size = self.canvas_size if fixed else None
        compile_key = CompileKey(
            node, port, depths, scaled, *settings, renderer.all_live, size, bool(shutter)
        )
        sizes = {CANVAS: self.canvas_size, PADDING: padding, RESOLUTION: (width, height)}
        compiled = renderer.compile(self, compile_key, sizes)
        pictures = compiled.load_pictures(renderer.image_cache)
        require_fitting_masks(self.graph, compiled.trace, pictures)
        inputs = {**compiled.values, **sizes}
        inputs |= {DURATION: (float(timeline.duration),), STEP_RATE: (float(timeline.step_rate),)}
        inputs.update({f"{name}:size": picture.size for name, picture in pictures.items()})
        notices = (
            *compiled.notices,
            *renderer.picture_notices(compiled.trace, pictures),
            *canvas_padding.notices,
        )
        return RenderRequest(
            compiled,
            inputs,
            pictures,
            (width, height),
            notices,
            renderer.simulations,
            timeline,
            renderer.device,
            shutter=shutter,
        )


@contextmanager
def _skipping_broken_output() -> Iterator[None]:
    """Ignores an error in an output while the padding is measured. Drawing that output reports it."""
    try:
        yield
    except OpenGLError:
        raise
    except FxloomError:
        pass
