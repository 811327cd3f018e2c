"""One field of a graph, compiled; and reusing that when only live values have changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from fxloom._base.errors import FxloomError, OutOfPlaceError, Problem, SourceLocation, located
from fxloom._codegen.frame.program import FrameProgram
from fxloom._compile.assumptions import present_values
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Input, Wire, Written
from fxloom._compile.footprint import PresentSizes, Sizes
from fxloom._compile.inputs import Values, input_name, keep_live
from fxloom._compile.lower import lower
from fxloom._compile.plan import Cuts
from fxloom._compile.profile import DeviceProfile
from fxloom._compile.trace import Trace, fields_in, trace
from fxloom._files.stamps import stamp
from fxloom._ir.color import to_srgb
from fxloom._ir.draw import Attachment, Draw, raster, render_pass
from fxloom._ir.expr import WIDTH, Expr
from fxloom._ir.math import is_finite
from fxloom._ir.normals import is_normal
from fxloom._ir.payloads import Format
from fxloom._ir.trace_context import PictureFile
from fxloom._ir.typed import convert, select, vector
from fxloom._media.image_cache import ImageCache, PictureUse
from fxloom._media.picture import Picture
from fxloom._registry import literals
from fxloom._registry.node_types import default_value
from fxloom._registry.ports import FIELD_TYPES, Port, wire_type
from fxloom._render.nan_marker import marked

_FORMATS: dict[int | None, Format] = {8: "rgba8", 16: "rgba16", None: "rgba32f"}


@dataclass(frozen=True)
class CompileKey:
    """What to compile: with the graph, all that decides the shaders."""

    node: str
    port: str
    depths: tuple[int, ...]
    """The integer depths to choose from, the last if a picture is deep. With none, linear floats."""
    scaled: bool
    padding: tuple[int, int] | None
    """None leaves it to an input, so that one Plan serves any padding."""
    pixel_art: bool
    tile: bool
    step_rate: float
    all_live: bool = False
    size: tuple[int, int] | None = None
    """The canvas size, if shaders may treat it as a constant."""
    motion_blur: bool = False
    """Whether it draws samples to be averaged: floats, with colours in linear light, whatever the depth."""

    @property
    def canvas(self) -> dict[str, Any]:
        """The canvas settings, in the form that `host_scope` takes."""
        return {name: getattr(self, name) for name in ("padding", "pixel_art", "tile", "size", "motion_blur")}


@dataclass(frozen=True)
class Compiled:
    compile_key: CompileKey
    graph: FlatGraph
    trace: Trace
    frame_program: FrameProgram
    type: str
    depth: int | None
    notices: tuple[Problem, ...]
    values: Values
    pictures: Mapping[str, PictureUse]
    with_nan_mask: Callable[[], FrameProgram]
    """Its Plan has two results: the picture with no marks, and where that is NaN or infinite."""
    sizes: PresentSizes | None

    def serves(self, canvas_sizes: Sizes, image_cache: ImageCache) -> bool:
        """Whether it can filter every picture that is shrunk at these sizes."""
        return not self.sizes or self.sizes.allow(_with_pictures(canvas_sizes, self.pictures, image_cache))

    def load_pictures(self, image_cache: ImageCache) -> dict[str, Picture]:
        files = {name: image_cache.get(use.file, use.colorspace) for name, use in self.pictures.items()}
        return files | self.trace.tables


def _with_pictures(sizes: Sizes, pictures: Mapping[str, PictureUse], image_cache: ImageCache) -> Sizes:
    own = {f"{name}:size": image_cache.get(use.file, use.colorspace).size for name, use in pictures.items()}
    return {**sizes, **own}


Fits = Callable[[PictureFile], bool]


def compile_output(
    graph: FlatGraph,
    compile_key: CompileKey,
    image_cache: ImageCache,
    fits: Fits,
    profile: Callable[[], DeviceProfile],
    canvas_sizes: Sizes,
    cuts: Cuts = frozenset(),
) -> Compiled:
    """Compile one output. Shaders are cut at the earlier `cuts` where possible.

    `profile` is called after tracing, so that a device can open meanwhile.
    """
    traced = trace(graph, [compile_key.node], image_cache, fits, compile_key.all_live)
    place, field = graph[compile_key.node].place, field_of(graph, traced, compile_key)
    depth = _depth(compile_key, traced.pictures, image_cache)
    drawn_depth = None if compile_key.motion_blur else depth
    encoded = encoded_as_file(field, (drawn_depth if field.type == "color" else depth) is not None)
    image = raster(Draw(marked(encoded) if drawn_depth else encoded), format=_FORMATS[drawn_depth])
    # In the editor a size is as live as any other value.
    present = _with_pictures(canvas_sizes, traced.pictures, image_cache)
    sizes = None if compile_key.all_live else PresentSizes(present)
    try:
        frame_program, notices = lower_images(traced, [image], compile_key, profile(), place, cuts, sizes)
    except OutOfPlaceError as error:
        if error.variable not in field._free:
            raise
        raise OutOfPlaceError(
            error._problem.message, _reader(graph, traced, compile_key.node, error.variable)
        ) from None

    @cache
    def with_nan_mask() -> FrameProgram:
        draw = Draw(encoded, extra_colors=[select(is_finite(encoded), 0.0, 1.0)])
        images = render_pass(draw, attachments=[Attachment(_FORMATS[depth]), Attachment("r8")]).colors
        return lower_images(
            traced, list(images), compile_key, frame_program.plan.profile, place, sizes=sizes
        )[0]

    found = field.type, depth, (*traced.notices, *notices), traced.values, traced.pictures
    return Compiled(compile_key, graph, traced, frame_program, *found, with_nan_mask, sizes)


def _reader(graph: FlatGraph, traced: Trace, id: str, variable: str) -> SourceLocation:
    """Return the node that introduces an unbound variable. Valid nodes may share its expression."""
    passed = {id}
    while True:
        wires = (wire for _, wire in graph[id].wires() if wire.node not in passed)
        carrying = (
            w.node
            for w in wires
            if any(variable in e._free for e in fields_in(traced.outputs[w.node][w.port]))
        )
        if (source := next(carrying, None)) is None:
            return graph[id].place
        passed.add(id := source)


def field_of(graph: FlatGraph, traced: Trace, compile_key: CompileKey) -> Expr:
    if traced.errors:
        raise traced.errors[0]
    field: Expr = traced.outputs[compile_key.node][compile_key.port]
    if not is_drawable(field):
        found = field.type if isinstance(field, Expr) else wire_type(type(field))
        raise FxloomError(f"it gives a {found}, which is not a picture", graph[compile_key.node].place)
    return field


def lower_images(
    traced: Trace,
    images: list[Expr],
    compile_key: CompileKey,
    profile: DeviceProfile,
    place: SourceLocation,
    cuts: Cuts = frozenset(),
    sizes: PresentSizes | None = None,
) -> tuple[FrameProgram, list[Problem]]:
    canvas, scaled = compile_key.canvas, compile_key.scaled
    is_draft = scaled and compile_key.all_live
    plan, notices = lower(
        traced, images, place, canvas, scaled, profile, cuts, sizes=sizes, is_draft=is_draft
    )
    with located(place):
        return FrameProgram(plan, compile_key.step_rate), notices


def is_drawable(value: Any) -> bool:
    return isinstance(value, Expr) and WIDTH.get(value.type, 16) <= 4


def _depth(
    compile_key: CompileKey, pictures: Mapping[str, PictureUse], image_cache: ImageCache
) -> int | None:
    deep = any(image_cache.get(use.file, use.colorspace).deep for use in pictures.values())
    return compile_key.depths[-1 if deep else 0] if compile_key.depths else None


def encoded_as_file(field: Expr, integer: bool) -> Expr:
    """Return a field as the four numbers that a picture file stores."""
    if field.type == "color":
        return vector(to_srgb(field), field.a) if integer else convert(field, "vec4")
    if integer and is_normal(field):
        return vector(field * 0.5 + 0.5, 1)
    if field.type == "vec2":
        return vector(field, 0, 1)
    return field if field.type == "vec4" else vector(convert(field, "vec3"), 1)


def refreshed(compiled: Compiled, graph: FlatGraph, image_cache: ImageCache, fits: Fits) -> Compiled | None:
    """The same Plan with the values and pictures of another graph, or None if that needs a new trace."""
    if any(stamp(path) != known for path, known in compiled.trace.files.items()):
        return None
    values, files = dict(compiled.values), dict[str, PictureFile]()
    for id in compiled.trace.outputs if graph is not compiled.graph else ():
        old, new = compiled.graph[id], graph.get(id)
        if new is old:
            continue
        if new is None or new.type != old.type or new.place != old.place or old.type is None:
            return None
        if new.step_rate != old.step_rate:
            return None
        for port in old.type.inputs.values():
            if _same(old.inputs.get(port.name), new.inputs.get(port.name)):
                continue
            if id in compiled.trace.frozen:
                return None
            for name, *inputs in _changes(input_name(id, port.name), old, new, port):
                before, after = (_literal(input, port, name) for input in inputs)
                if isinstance(before, PictureFile) and isinstance(after, PictureFile):
                    files[name] = after
                    continue
                live = before is not None and not port.setting and id in compiled.trace.live
                if not live or keep_live(before, name, {}) != keep_live(after, name, values):
                    return None
    for file, picture in compiled.trace.pixels_read.items():
        if file._name in files or image_cache.get(file, "data") is not picture:
            return None
    pictures = {
        name: replace(use, file=files.get(use.file._name, use.file))
        for name, use in compiled.pictures.items()
    }
    for use in pictures.values():
        now = image_cache.get(use.file, use.colorspace)
        if (now.srgb, fits(use.file), now.clip is not None) != (use.srgb, use.fits_canvas, use.moves):
            return None
    if _depth(compiled.compile_key, pictures, image_cache) != compiled.depth:
        return None

    def is_opaque(name: str) -> bool:
        return name in pictures and image_cache.get(pictures[name].file, pictures[name].colorspace).opaque

    if not all(each.stands(present_values(values, is_opaque)) for each in compiled.trace.assumptions):
        return None
    return replace(compiled, graph=graph, values=values, pictures=pictures)


def _same(a: Input | None, b: Input | None) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, Written) and isinstance(b, Written):
        if a.value is b.value or isinstance(a.value, np.ndarray) or isinstance(b.value, np.ndarray):
            return a.value is b.value and a.folder == b.folder
        return repr(a.value) == repr(b.value) and a.folder == b.folder  # As text, since True == 1.
    return a == b


def _changes(name: str, old: FlatNode, new: FlatNode, port: Port) -> list[tuple[str, Any, Any]]:
    """A changed input's name, before and after. In a list of the same length, those of each changed item."""
    a, b = old.inputs.get(port.name), new.inputs.get(port.name)
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b) and port.type in FIELD_TYPES:
        pairs = enumerate(zip(a, b, strict=True))
        return [(f"{name}:{index}", *pair) for index, pair in pairs if not _same(*pair)]
    return [(name, a, b)]


def _literal(input: Input | None, port: Port, name: str) -> Any:
    """Return the parsed value of a single literal on a port, or None for any other input."""
    if input is None:
        return None if port.many or port.literal is None else default_value(port)
    if isinstance(input, Wire | tuple) or isinstance(input.value, dict):
        return None
    with located(input.place):
        value = literals.parse(input.value, port, input.folder)
    return (
        PictureFile(value, name, input.place)
        if port.type in ("picture", "image") and value is not None
        else value
    )
