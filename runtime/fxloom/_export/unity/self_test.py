"""Writes a script that draws an export in Unity, and compares that with frames that are rendered here."""

import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom._base import srgb
from fxloom._base.errors import OpenGLError, Problem, located
from fxloom._codegen.syntax.csharp import literal
from fxloom._compile.hosts.spec import (
    BLENDS_ENCODED,
    NEAREST,
    SCREEN_COLOR,
    SCREEN_DEPTH,
    SCREEN_OFFSET,
    SUPPLIED,
    UNSNAPPED,
    WORLD_MAP,
)
from fxloom._compile.legalize.mapping import rewrite_plan
from fxloom._compile.plan import TIME, names_in
from fxloom._export.export_input import ExportInput
from fxloom._export.owned import Files
from fxloom._export.unity.assets import from_template
from fxloom._ir.expr import Expr
from fxloom._ir.fold import CANVAS, RESOLUTION
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import lift
from fxloom._media.picture import Picture
from fxloom._playback.player import Player
from fxloom._playback.simulation import Simulations
from fxloom._playback.take import NO_TAKE

SIZE = (80, 60)
"""The canvas of a self-test."""
STEP = "\nTo check it in your project, choose Tools > fxloom > Self-test > {}, and read the console.\n"
"""What a README says of the self-test of a component."""
_UNLIT = ['material = new Material(Shader.Find("Sprites/Default"));']
_LATER, _FAR, _GREY = 0.25, 10, 0.2


class SelfTestScene(NamedTuple):
    """What a self-test draws. For a flat effect, that is a sprite with a test card."""

    component: str
    setup: Sequence[str] = ()
    """C# statements, which may use `effect`, `camera` and `material`, and in a draw test `subject`."""
    padding: tuple[int, int] = (0, 0)
    material: Sequence[str] = ()
    """C# statements for the editor that set `material`, for an export that has one."""
    on_screen: bool = False
    """Whether the component goes on the camera."""
    resources: Sequence[str] = ()
    """The shaders that the component loads."""
    may_be_empty: bool = False
    """Whether it may rightly draw nothing, as lights alone do."""


def draw_test(scene: SelfTestScene, path: str, is_flat: bool = False) -> Files:
    """Return a self-test that compares no pixels, for an export whose picture depends on the game's scene.

    A material or a flat effect is put on a sphere. A flat effect may rightly leave the picture as it is.
    """
    setup = [*scene.material, "subject.GetComponent<Renderer>().sharedMaterial = material;"]
    setup = setup if scene.material else []
    owner = "camera.gameObject" if scene.on_screen else "subject"
    setup += [f"var effect = {owner}.AddComponent<global::{scene.component}>();", *scene.setup]
    sphere = "GameObject.CreatePrimitive(PrimitiveType.Sphere)"
    text = from_template(
        "DrawTest.cs",
        name=scene.component,
        must_show=str(not (is_flat or scene.may_be_empty)).lower(),
        resources=", ".join(map(literal, scene.resources)),
        subject=sphere if scene.material or is_flat else 'new GameObject("self-test subject")',
        setup=_statements(setup),
    )
    return {path: text}


def self_test(export_input: ExportInput, scene: SelfTestScene, path: str) -> tuple[Files, list[Problem]]:
    """Return a flat effect's self-test. It is a `draw_test` if the effect reads what the scene lacks."""
    card, read = _test_card(scene.on_screen), names_in(export_input.plan.roots)
    inputs, pictures = _supplied(export_input, scene, card)
    known = {*inputs, *pictures, BLENDS_ENCODED._name, SCREEN_DEPTH}
    if any(name.startswith(SUPPLIED) and name not in known for name in read):
        return draw_test(scene, path, is_flat=True), []
    times = [0, _LATER] if TIME in read or export_input.plan.states else [0]
    program = export_input.frame_program(rewrite_plan(export_input.plan, _empty_depth))

    def frames(gamma: bool) -> str:
        values = {**inputs, BLENDS_ENCODED._name: (gamma,)}
        player = Player(program, values, pictures, NO_TAKE, Simulations(), export_input.device)
        background = 0 if scene.on_screen else _GREY
        return _packed([_blended(player.draw(t)[0], background, gamma or scene.on_screen) for t in times])

    try:
        with located(export_input.place):
            in_linear, in_gamma = frames(gamma=False), frames(gamma=True)
    except OpenGLError:
        notice = export_input.notice("the self-test compares no pictures, since they need OpenGL")
        return draw_test(scene, path, is_flat=True), [notice]
    text = from_template(
        "SelfTest.cs",
        name=scene.component,
        width=SIZE[0],
        height=SIZE[1],
        padding_x=scene.padding[0],
        padding_y=scene.padding[1],
        times=", ".join(f"{time}f" for time in times),
        rounds=4 if export_input.plan.states else 1,
        condition="UNITY_EDITOR" if scene.material else "UNITY_EDITOR || DEVELOPMENT_BUILD",
        material=_statements(scene.material or _UNLIT),
        owner="camera" if scene.on_screen else "sprite",
        setup=_statements(scene.setup),
        far=_FAR,
        background=f"{_GREY}f",
        card=_packed([card]),
        in_linear=in_linear,
        in_gamma=in_gamma,
    )
    return {path: text}, []


def _statements(lines: Sequence[str]) -> str:
    return "\n".join(" " * 16 + line for line in lines)


def _test_card(opaque: bool) -> NDArray[np.uint8]:
    """A picture that changes when it is flipped, with dark, bright, half-transparent and empty parts."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    checks = (x // 10 + y // 10) % 2
    disc = np.clip(26 - np.hypot(x - 44, y - 28), 0, 4) / 4
    alpha = np.ones(x.shape) if opaque else np.maximum(disc, (x < 12) & (y < 20))
    return _in_8_bits(np.dstack([x / SIZE[0], 1 - y / SIZE[1], 0.1 + 0.9 * checks, alpha]))


def _supplied(
    export_input: ExportInput, scene: SelfTestScene, card: NDArray[np.uint8]
) -> tuple[Mapping[str, tuple[Any, ...]], Mapping[str, Picture]]:
    """Return the inputs and the pictures that the component gives the effect in this scene."""
    pictures = dict(export_input.pictures)
    if name := SCREEN_COLOR if scene.on_screen else export_input.source:
        pictures[name] = Picture(card, srgb=True, deep=False)
    world = (-SIZE[0] / 2, SIZE[1] / 2), (1, 0), (0, -1)
    inputs = {
        **export_input.defaults,
        **{f"{name}:size": picture.size for name, picture in pictures.items()},
        **{part._name: value for part, value in zip(WORLD_MAP, world, strict=True)},
        CANVAS: SIZE,
        RESOLUTION: SIZE,
        SCREEN_OFFSET._name: scene.padding,
        NEAREST._name: (True,),
        UNSNAPPED._name: (True,),
    }
    return inputs, pictures


def _empty_depth(expr: Expr, args: list[Expr]) -> Expr | None:
    """A sprite writes no depth, so all of the screen is at the far plane."""
    reads = expr._op in (Op.SAMPLE, Op.FETCH) and args[0]._op is Op.TEXTURE and args[0]._name == SCREEN_DEPTH
    return lift((_FAR, 0, 0, 1)) if reads else None


def _blended(pixels: NDArray[Any], background: float, as_encoded: bool) -> NDArray[np.uint8]:
    color, alpha = pixels[..., :3] / 255, pixels[..., 3:] / 255
    if as_encoded:
        shown = color * alpha + background * (1 - alpha)
    else:
        shown = srgb.encoded(srgb.decoded(color) * alpha + srgb.decoded(background) * (1 - alpha))
    return _in_8_bits(shown)


def _in_8_bits(values: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.round(values * 255), np.uint8)


def _packed(pictures: Sequence[NDArray[np.uint8]]) -> str:
    return b64encode(zlib.compress(b"".join(each[::-1].tobytes() for each in pictures), wbits=-15)).decode()
