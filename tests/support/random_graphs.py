"""Random graphs, the same for the same seed. Their nodes are continuous, so rounding stays small."""

import random

from graphing import graph, node, wire


def random_graph(seed, length=24):
    dice = random.Random(seed)
    nodes = {
        "source": node("parameter", kind="image", value="lib:assets/pixel_sprite.png"),
        "amount": node("parameter", kind="float", value=dice.random()),
        "noise": node("noise", scale=dice.uniform(1, 4), seed=dice.randrange(100)),
        "opaque": node("set_alpha", color=wire("source"), alpha=1, mode="replace"),
    }
    floats, colors = ["noise"], ["opaque"]

    def number():
        keys = {"keys": [[0, dice.random()], [dice.uniform(0.05, 1), dice.random(), "ease_in_out"]]}
        return dice.choice([dice.uniform(0.1, 0.9), wire("amount"), keys, wire(dice.choice(floats))])

    def color():
        return dice.choice([f"#{dice.randrange(2**24):06x}", wire(dice.choice(colors))])

    for index in range(length):
        last, id = wire(colors[-1]), f"n{dice.randrange(1000)}_{index}"
        shift = [dice.uniform(-0.05, 0.05) for _ in range(2)]
        choices = [
            (colors, node("mix", a=last, b=color(), t=dice.uniform(0, 0.3))),
            (colors, node("mix", a=last, b=wire("opaque"), t=number())),
            (colors, node("multiply", a=last, b=dice.uniform(0.8, 1.1))),
            (colors, node("invert", value=last)),
            (colors, node("channel_mixer", color=last, red=[0.6, 0.3, dice.uniform(0, 0.1)])),
            (colors, node("clamp", value=last)),
            (colors, node("warp", source=last, offset=shift)),
            (colors, node("switch", index=1, values=[color(), last])),
            (floats, node("luminance_mask", image=last)),
            (floats, node("fbm", scale=2, octaves=dice.randrange(1, 4), seed=index)),
            (floats, node("multiply", a=wire(floats[-1]), b=number())),
            (floats, node("maximum", a=wire(floats[-1]), b=number())),
            (floats, node("buffer", value=wire(floats[-1]))),
        ]
        kind, nodes[id] = dice.choice(choices)
        kind.append(id)
    nodes["tinted"] = node("mix", a=wire(colors[-1]), b=wire(floats[-1]), t=0.3)
    nodes["last"] = node("mix", a=wire("tinted"), b=wire("opaque"), t=0.2)
    return graph({"size": [dice.randrange(9, 40), dice.randrange(9, 40)]}, **nodes)
