"""Objects that use each way of blending, sorting and facing the camera, and lights, for the engines' tests.

In each, `it` is what is exported. The camera and the sun are those of `world_cases`.
"""

import numpy as np

from graphing import node, to_encoded, to_linear, wire
from scenes import formula, projected
from world_cases import EYE, FIELD_OF_VIEW, SIZE, TARGET, staged

FOG_COLOR, FOG_DENSITY = (0.8, 0.6, 0.2), 0.1
"""The game's fog. Its colour is sRGB-encoded."""
_PAINT, _ALPHA = np.array([1, 0.5, 0.25]), 0.5
_CARDS = {"add": (-2, 0.5, 0), "multiply": (0, 0.5, 0), "premultiplied": (2, 0.5, 0)}
_CENTERED_CARD = {
    "standing": node("card_3d"),
    "card": node("transform_3d", mesh=wire("standing"), position=[0, -0.5, 0]),
}
GLOW = _PAINT * 0.8
"""The light of each card in `glows`, under a sun of 8 from above."""


def _joined(objects, **nodes):
    return staged(["it"], **nodes, **objects, it=node("group_objects", objects=list(map(wire, objects))))


def _card(color, position, **inputs):
    inputs = {"mode": "blend", "billboard": "camera", "mesh": wire("card"), "casts_shadow": False, **inputs}
    return node("object_3d", color=color, position=position, **inputs)


def layers():
    """Everything blends with an alpha of 1, so only order and depth show, in any colour space."""
    ball = {"mesh": wire("ball"), "mode": "blend", "color": wire("sided")}
    objects = {
        "ring": node("object_3d", mesh=wire("copies"), color=wire("hue"), mode="blend", billboard="camera"),
        "first": _card("#ff0000", [-2.5, 1, 0]),
        "second": _card("#00ff00", [-2.5, 1, 0], scale=[0.7] * 3),
        "third": _card("#0000ff", [-2.5, 1, 0], scale=[0.4] * 3),
        "pulled_forward": _card("#ffff00", [2.4, 1.2, -1], sort_offset=2, billboard="upright"),
        "nearer": _card("#ff00ff", [2.6, 1.2, 0]),
        "solid": _card("#808080", [-2, -0.5, 1], mode="opaque"),
        "hidden": _card("#000000", [-2.9, -1, 0.5]),
        "through": _card("#00ffff", [-2.2, -1.3, 0.5], depth_test=False),
        "writing": _card("#ff8000", [1.8, -0.4, 1.5], depth_write="on", sort_offset=-3),
        "later": _card("#8000ff", [2.4, -0.4, 1]),
        "inside": node("object_3d", position=[-0.7, 2, 0], sides="back", **ball),
        "outside": node("object_3d", position=[0.7, 2, 0], sides="both", **ball),
    }
    return _joined(
        objects,
        card=node("card_3d"),
        ball=node("sphere_3d", radius=0.4, segments=12),
        number=node("instance"),
        around=formula("vec3(sin(a * 2.4), 0, cos(a * 2.4)) * 0.8", "number"),
        copies=node("instances_3d", mesh=wire("card"), count=9, position=wire("around")),
        hue=formula("color(fract(a * 0.37), fract(a * 0.61), a / 9.0, 1)", "number"),
        front=node("front_face"),
        sided=formula("a ? color(1, 1, 1, 1) : color(0.5, 0, 0, 1)", "front"),
    )


def blends():
    paint = [*_PAINT.tolist(), _ALPHA]
    objects = {mode: _card(paint, list(at), mode=mode) for mode, at in _CARDS.items()}
    return _joined(objects, **_CENTERED_CARD)


def on_blended_cards(pixels):
    places = (projected(at, EYE, TARGET, FIELD_OF_VIEW, SIZE).astype(int) for at in _CARDS.values())
    return np.array([pixels[y, x] for x, y in places]) / 255


def blended_colors(background, encoded, fog=None):
    """What `on_blended_cards` should give over a pixel. `fog` grows with "depth" or "distance".

    An engine that blends `encoded` colours encodes light at full strength, and then weakens it.
    """
    ways = np.array(list(_CARDS.values())) - EYE
    forward = np.subtract(TARGET, EYE) / np.linalg.norm(np.subtract(TARGET, EYE))
    metres = {None: np.zeros(3), "depth": ways @ forward, "distance": np.linalg.norm(ways, axis=1)}[fog]
    clear, fog_color = np.exp(-FOG_DENSITY * metres), to_linear(np.array(FOG_COLOR))
    added = _PAINT * _ALPHA * clear[0]
    factor = 1 + (_PAINT - 1) * _ALPHA * clear[1]
    covering = _PAINT * clear[2] + fog_color * _ALPHA * (1 - clear[2])
    base = background / 255 if encoded else to_linear(background / 255)
    if encoded:
        added, covering = (to_encoded(each / each.max()) * each.max() for each in (added, covering))
        factor = to_encoded(factor)
    colors = np.clip([base + added, base * factor, base * (1 - _ALPHA) + covering], 0, 1)
    return colors if encoded else to_encoded(colors)


PLACE, ROTATION, SCALE = (0.5, 0.25, -1), (-20, 30, 10), (5, 3, 2)
"""Of the card in `values`."""


def values():
    """A card with a stripe for each of the camera's and the object's values."""
    stripes = {
        "lens.position": "a * 0.15",
        **{f"lens.{axis}": "a * 0.5 + 0.5" for axis in ("right", "up", "forward")},
        "lens.near": "vec3(a * 4)",
        "lens.far": "vec3(a / 4000)",
        "lens.size": "vec3(a * 0.5, 0)",
        "own.position": "a * 0.3 + 0.5",
        "own.rotation": "a / 90 + 0.5",
        "own.scale": "a * 0.15",
    }
    nodes, before = {"sum": formula("vec3(0)")}, "sum"
    for index, (source, text) in enumerate(stripes.items()):
        nodes[f"sum{index}"] = formula(f"uv.x * {len(stripes)} >= {index} ? {text} : b", source, before)
        before = f"sum{index}"
    placing = {"position": list(PLACE), "rotation": list(ROTATION), "scale": list(SCALE)}
    it = node("object_3d", mesh=wire("card"), color=wire(before), **placing)
    return staged(
        ["it"], lens=node("camera_values"), own=node("object_values"), card=node("card_3d"), **nodes, it=it
    )


def billboard():
    it = _card(wire("corners"), list(PLACE), scale=[3, 2, 1], rotation=[0, 0, 20], mode="opaque")
    return staged(["it"], card=node("card_3d"), corners=formula("color(uv.x, uv.y, 0, 1)"), it=it)


def glows():
    """Two faint cards whose colours are far above 1: one by itself, and one under a bright sun."""
    objects = {
        "own": _card([*_PAINT * 8, 0.1], list(_CARDS["add"])),
        "lit": _card(wire("matt"), list(_CARDS["premultiplied"])),
    }
    return _joined(objects, matt=node("lambert", color=[*_PAINT, 0.1], normal=[0, 1, 0]), **_CENTERED_CARD)


def veil():
    """A level card over the origin, whose half at +x is too faint to cast a shadow. It is out of view."""
    fade = formula("a.x < 0 ? 0.6 : 0.1", "here")
    it = node("object_3d", mesh=wire("sheet"), alpha=wire("fade"), position=[0, 5, 0], mode="blend")
    return staged(["it"], sheet=node("plane_3d", size=[4, 4]), fade=fade, it=it)


def sunlit_by_lamp():
    """Two cards beside a lamp: one that a render lights with it, and one that reads only the sun."""
    objects = {
        "own": _card(wire("light"), list(_CARDS["add"])),
        "lit": _card(wire("matt"), list(_CARDS["premultiplied"])),
        "lamp": node("point_light", position=[0, 2, 2], intensity=4, range=100),
    }
    shading = {"light": node("scene_light"), "matt": node("lambert", color="#808080")}
    return _joined(objects, **shading, **_CENTERED_CARD)


def lamps():
    """A point light that moves and a spot light, over a `floor`. Nothing else lights it."""
    objects = {
        "bulb": node("point_light", position=wire("path"), color="#ff8040", intensity=0.5, range=5),
        "spot": node(
            "spot_light", position=[1.5, 2, 0], direction=[0.2, -1, 0], color="#80c0ff", intensity=3
        ),
    }
    content = _joined(
        objects,
        path=formula("vec3(-time, 1, 0)"),
        sheet=node("plane_3d", size=[9, 9]),
        matt=node("lambert", color="#ffffff"),
        floor=node("object_3d", mesh=wire("sheet"), color=wire("matt")),
        sun=node("sun", intensity=0, shadows=False),
        ambient=node("ambient_light", intensity=0),
    )
    content["nodes"]["scene"]["inputs"]["objects"].append(wire("floor"))
    return content
