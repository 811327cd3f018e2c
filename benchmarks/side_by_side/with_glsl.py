"""Hand-written GLSL: fused and tuned, and as a pass for each node.

All that does not change from frame to frame is a constant, the size and the noise's seeds too.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from OpenGL import GL

import work as w
from opengl import Pass, Texture, literal, open_driver
from work import Job, Pixels

__all__ = ["CONTENDERS", "open_driver"]


class Passes(w.Contender):
    def __init__(self, passes: Sequence[Pass], live: Callable[[int], float]) -> None:
        self._passes, self._live = passes, live

    def draw(self, frame: int) -> None:
        for each in self._passes:
            each.draw(self._live(frame))
        GL.glFinish()

    def read(self) -> Pixels:
        return self._passes[-1].target.read()


class Steps(Passes):
    frame = Passes.draw


def _photo(job: Job, format: str = "rgba8") -> Texture:
    return Texture(job.size, format, job.load("photo"))


def _node(result: str, target: Texture, *reads: Texture) -> Pass:
    return Pass("node", target, *reads, RESULT=result)


def _gain(frame: int) -> float:
    return 2 ** w.stops(frame)


def fused_grade(job: Job, format: str = "rgba8") -> Passes:
    (black, white, gamma), (matrix, offset) = w.LEVELS, w.encoded_matrix()
    constants = {
        "LINEAR": w.linear_matrix(),
        "VIGNETTE": w.VIGNETTE,
        "FLARE": w.FLARE,
        "LEVELS": (1 / (white - black), -black / (white - black), 1 / gamma),
        "ENCODED": matrix,
        "OFFSET": offset,
        "FLOOR": w.FADE,
        "BLUE": w.BLUE_RANGE,
    }
    return Passes([Pass("grade", Texture(job.size, "rgba8"), _photo(job, format), **constants)], _gain)


def grade_by_node(job: Job) -> Passes:
    """Between the last five nodes the colours stay encoded, which spares a real editor's conversions."""
    (black, white, gamma), (low, high) = w.LEVELS, w.BLUE_RANGE
    steps = [
        "decode(c) * live",
        f"c * {literal(w.BALANCE)}",
        f"{literal(w.LINEAR_MIXER)} * c",
        f"mix(c, vec3(dot(c, {literal(w.LUMINANCE)})), {w.DRAIN})",
        f"c * vignette{w.VIGNETTE}",
        f"c + {literal(w.FLARE)}",
        "max(c, 0.0) / (1.0 + max(c, 0.0))",
        f"pow(clamp((encode(c) - {black}) / {white - black}, 1e-30, 1.0), vec3({1 / gamma}))",
        f"{literal(w.SRGB_MIXER)} * c",
        f"max((c + {w.BRIGHTNESS - 0.5}) * {w.CONTRAST_SLOPE} + 0.5, 0.0)",
        f"mix(c, 1.0 - c, {w.FADE})",
        f"c.rg, mix({low}, {high}, min(c.b, 1.0))",
    ]
    spare = [Texture(job.size, "rgba32f") for _ in range(2)]
    textures = [_photo(job), *(spare[index % 2] for index in range(11)), Texture(job.size, "rgba8")]
    passes = [_node(f"vec4({step}, p.a)", textures[at + 1], textures[at]) for at, step in enumerate(steps)]
    return Passes(passes, _gain)


def _sum_of(fractal: w.Fractal, job: Job) -> str:
    """Turbulent for the detail, and else about zero."""
    terms, turbulent = [], fractal is w.DETAIL
    for cells, shift, key, weight in w.octaves(fractal, job.size):
        noise = f"octave(uv, {literal(cells)}, {literal(shift)}, {key}u)"
        terms.append(f"{'abs' * turbulent}({noise}) * {weight * (1.6 if turbulent else 0.65) / 20480}")
    return f"({' + '.join(terms)})"


def fused_clouds(job: Job) -> Passes:
    sums = {name: _sum_of(getattr(w, name), job) for name in ("PUSH_X", "PUSH_Y", "SHAPE", "DETAIL")}
    constants = {"WARP": w.WARP, "DETAIL_SHARE": w.DETAIL_SHARE, "SOFTNESS": w.SOFTNESS}
    return Passes([Pass("clouds", Texture(job.size, "rgba8"), **sums, **constants)], w.cloud_edge)


def clouds_by_node(job: Job) -> Passes:
    passes: list[Pass] = []

    def add(result: str, *reads: Texture, format: str = "r32f", **sampling: int) -> Texture:
        passes.append(_node(result, Texture(job.size, format, **sampling), *reads))
        return passes[-1].target

    x, y = (add(f"vec4(clamp({_sum_of(each, job)} + 0.5, 0.0, 1.0))") for each in (w.PUSH_X, w.PUSH_Y))
    push = add("vec4(p.x, q.x, 0.0, 0.0)", x, y, format="rg32f")
    offset = add(f"p * {w.WARP}", add("p - 0.5", push, format="rg32f"), format="rg32f")
    shape = f"vec4(clamp({_sum_of(w.SHAPE, job)} + 0.5, 0.0, 1.0))"
    warped = add("texture(b, uv + p.xy)", offset, add(shape, filter=GL.GL_LINEAR, wrap=GL.GL_REPEAT))
    mixed = add(f"mix(p, q, {w.DETAIL_SHARE})", warped, add(f"vec4(min({_sum_of(w.DETAIL, job)}, 1.0))"))
    add("vec4(1.0, 1.0, 1.0, p.x)", add(f"smoothstep(live, live + {w.SOFTNESS}, p)", mixed), format="rgba8")
    return Passes(passes, w.cloud_edge)


_MARGIN = 2


def _blurred(job: Job, passes: list[Pass], photo: Texture) -> Passes:
    """Carries on from passes that leave the highlights at half size.

    A halving is four reads. With one, a thin bright line would be over 1/255 from its true blur.
    """
    factor, variance, inner = 2, 0.25, np.ceil(np.array(job.size) / 2)

    def add(result: str) -> None:
        target = Texture((inner + 2 * _MARGIN).astype(int), "rgba32f", filter=GL.GL_LINEAR)
        passes.append(_node(result, target, passes[-1].target))

    while job.sigma >= 5 * factor:
        variance, factor, inner = variance + factor**2 * 3 / 4, factor * 2, np.ceil(inner / 2)
        ways = (literal((x - _MARGIN, y - _MARGIN)) for x in (-0.75, 0.75) for y in (-0.75, 0.75))
        texel = literal(1 / np.array(passes[-1].target.size))
        add(
            f"({' + '.join(f'texture(a, (gl_FragCoord.xy * 2.0 + {way}) * {texel})' for way in ways)}) * 0.25"
        )
    sigma = math.sqrt(job.sigma**2 - variance - factor**2 / 6) / factor
    weights = np.exp(-0.5 * (np.arange(2 * math.ceil(sigma * 1.75) + 1) / sigma) ** 2)
    weights /= 2 * weights.sum() - weights[0]
    for axis in ("vec2(1.0, 0.0)", "vec2(0.0, 1.0)"):
        terms = [f"p * {weights[0]}"]
        for at in range(1, len(weights), 2):
            weight = weights[at] + weights[at + 1]
            way = f"{axis} * {at + weights[at + 1] / weight} / SIZE"
            terms.append(f"(texture(a, uv + {way}) + texture(a, uv - {way})) * {weight}")
        add(f"vec4(({' + '.join(terms)}).rgb, 1.0)")
    size = np.array(passes[-1].target.size)
    constants = {"PLACE": (*(1 / (factor * size)), *(_MARGIN / size)), "INTENSITY": w.INTENSITY}
    passes.append(Pass("lit", Texture(job.size, photo.format), photo, passes[-1].target, **constants))
    return Passes(passes, w.threshold)


def _half(job: Job) -> Texture:
    return Texture([-(-side // 2) + 2 * _MARGIN for side in job.size], "rgba32f", filter=GL.GL_LINEAR)


def fused_bloom(job: Job, format: str = "rgba8") -> Passes:
    photo = _photo(job, format)
    return _blurred(
        job, [Pass("bright", _half(job), photo, SOURCE=job.size, MARGIN=_MARGIN, KNEE=w.KNEE)], photo
    )


def bloom_by_node(job: Job) -> Passes:
    """Its blur is the fused one's pyramid."""
    photo, bright = _photo(job), Texture(job.size, "rgba32f", filter=GL.GL_LINEAR)
    halved = f"texture(a, (gl_FragCoord.xy - {_MARGIN}.0) * 2.0 / {literal(job.size)})"
    first = _node(f"vec4(highlights(p, live, {w.KNEE}), 1.0)", bright, photo)
    return _blurred(job, [first, _node(halved, _half(job), bright)], photo)


def _cells(job: Job) -> list[Texture]:
    return [Texture(job.size, "rg32f", np.ascontiguousarray(job.load("start")[..., :2])) for _ in range(2)]


def fused_reaction(job: Job) -> Passes:
    one, other = _cells(job)
    share = np.array(w.DIFFUSION) / 6
    kept = 1 - 20 * share - w.RATE * np.array([w.FEED, w.FEED + w.KILL])
    constants = {"RATE": w.RATE, "FED": w.FEED * w.RATE, "KEPT": kept, "SHARE": share}
    pair = [Pass("reaction", other, one, **constants), Pass("reaction", one, other, **constants)]
    return Steps(pair * (w.STEPS // 2), float)


def reaction_by_node(job: Job) -> Passes:
    (one, other), (spread, change) = _cells(job), _cells(job)
    reads = [(x, y, (-20, 4, 1)[abs(x) + abs(y)] / 6) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    laplacian = " + ".join(f"texture(a, uv + vec2({x}, {y}) / SIZE) * {weight}" for x, y, weight in reads)
    met = "p.x * p.y * p.y"
    reaction = f"{w.RATE}.0 * vec2({w.FEED} * (1.0 - p.x) - {met}, {met} - {w.FEED + w.KILL} * p.y)"
    passes = []
    for now, following in ((one, other), (other, one)):
        passes += [
            _node(laplacian, spread, now),
            _node(f"vec4(p.xy + {reaction}, 0.0, 0.0)", change, now),
            _node(f"clamp(p + q * {literal((*w.DIFFUSION, 0, 0))}, 0.0, 1.0)", following, change, spread),
        ]
    return Steps(passes * (w.STEPS // 2), float)


CONTENDERS = {
    "hand-fused GLSL": {
        "grade": fused_grade,
        "clouds": fused_clouds,
        "bloom": fused_bloom,
        "reaction": fused_reaction,
    },
    "the same, rough sRGB": {
        "grade": partial(fused_grade, format="srgb8"),
        "bloom": partial(fused_bloom, format="srgb8"),
    },
    "a pass a node": {
        "grade": grade_by_node,
        "clouds": clouds_by_node,
        "bloom": bloom_by_node,
        "reaction": reaction_by_node,
    },
}
