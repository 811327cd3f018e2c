"""Turns the images that the last pass reads into pictures, so that it is the only pass.

That is right only for images that never change. The exporter checks that, and draws each of them once.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fxloom._base.errors import SourceLocation
from fxloom._compile.legalize.dead_code import without_dead_code
from fxloom._compile.legalize.mapping import map_expressions, rewrite_plan
from fxloom._compile.plan import ColorAttachment, Pass, Plan, covering_draw, names_in, passes_for
from fxloom._compile.resolve import Resolver
from fxloom._ir.draw import fetch, size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import TextureDescriptor, TextureFormat
from fxloom._ir.walk import postorder

_COPY = "copy"


@dataclass(frozen=True)
class EarlierImage:
    """An image that the last pass reads and an earlier pass draws."""

    name: str
    format: TextureFormat
    place: SourceLocation
    sources: set[str]
    """The names of all the inputs, pictures and textures that it is made from."""
    moves: bool
    plan: Plan
    """Draws it, as 32-bit floats."""


def earlier_images(plan: Plan) -> list[EarlierImage]:
    makers = {name: work for work in plan.passes for name in work.targets}
    read = postorder(part for draw in makers[plan.results[0]._name].draws for part in draw.shaded)
    return [earlier_image(plan, image) for image in read if image._op is Op.TEXTURE and image._name in makers]


def earlier_image(plan: Plan, image: Expr) -> EarlierImage:
    """Describe one texture that a pass of the Plan draws."""
    passes = passes_for(plan.passes, [image])
    maker = next(work for work in passes if image._name in work.targets)
    return EarlierImage(
        name=image._name,
        format=maker.formats[maker.targets.index(image._name)],
        place=maker.place,
        sources=names_in(root for work in passes for root in work.roots),
        moves=all(work.targets != maker.targets for work in plan.once),
        plan=_copying(plan, passes, image),
    )


def with_baked_images(plan: Plan, pictures: Mapping[str, Expr]) -> Plan:
    """Replace each named texture with a picture, and drop the passes that are then not needed."""
    baked = rewrite_plan(plan, lambda expr, _: pictures.get(expr._name) if expr._op is Op.TEXTURE else None)
    return without_dead_code(baked)


def _copying(plan: Plan, passes: list[Pass], image: Expr) -> Plan:
    place, size = passes[-1].place, size_of(image)
    draw = covering_draw(place, (fetch(image, FRAGMENT),))
    copy = Pass(place, size, (ColorAttachment(_COPY, TextureDescriptor("rgba32f")),), (draw,))
    result = make(Op.TEXTURE, "image", (size,), _COPY)
    alone = replace(plan, once=(*passes, copy), step=(), frame=(), states=(), results=(result,))
    # A Plan for a single draw keeps calls on per-frame values for its shader. A host needs them inlined.
    resolver = Resolver(plan.owners)
    return map_expressions(alone, lambda root: resolver.resolve(root, {}))
