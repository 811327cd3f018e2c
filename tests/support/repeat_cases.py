"""Groups to repeat, each with the graph that repeats it and the same group chained by hand."""

from typing import NamedTuple

from graphing import graph, node, wire, write

ROUND = "round"
"""The id of each body's `repeat_round`. In the chain it is a parameter."""


def formula(text, /, **inputs):
    return node("expression", formula=text, **{name: wire(source) for name, source in inputs.items()})


def _body(starts=None, /, **nodes):
    """Its outputs are its last node as `image`, and the nodes named `next_NAME` as `NAME`."""
    kinds = {"image": "image", **(starts or {})}
    outputs = {id[5:]: node("output", value=wire(id)) for id in nodes if id.startswith("next_")}
    outputs["image"] = node("output", value=wire(list(nodes)[-1]))
    parameters = {f"{name}_in": node("parameter", kind=kind) for name, kind in kinds.items()}
    return {**parameters, ROUND: node("repeat_round"), **nodes, **outputs}


class Case(NamedTuple):
    body: dict
    shown: str = "color(image.rgb, 1)"
    """A formula of the outputs."""


_BLURRED = node("blur", image=wire("image_in"), sigma=wire("sigma"))
CASES = {
    "pointwise": Case(_body(it=formula("mix(x, x.gbra * uv.x, 0.3) + 0.02 * n", x="image_in", n=ROUND))),
    "warp": Case(_body(it=node("warp", source=wire("image_in"), offset=[2 / 24, 0]))),
    "blur by the round": Case(_body(sigma=formula("0.7 + 1.5 * n", n=ROUND), it=_BLURRED)),
    "number": Case(
        _body(
            {"size": "float"},
            sigma=formula("x + 0.5", x="size_in"),
            next_size=formula("x * 2 + 0.6", x="size_in"),
            it=_BLURRED,
        ),
        "color(image.rgb + size * 0.01, 1)",
    ),
    "several outputs": Case(
        _body(
            {"heat": "float"},
            spread=node("laplacian", value=wire("heat_in")),
            next_heat=formula("h + 0.2 * s + 0.1 * x.r", h="heat_in", s="spread", x="image_in"),
            next_extra=formula("h * 0.5 + n * 0.05", h="heat_in", n=ROUND),
            it=formula("x * 0.8 + h * 0.3 + time * 0.1", x="image_in", h="heat_in"),
        ),
        "color(image.r, heat, extra, 1)",
    ),
}
SOURCE = formula(
    "color(fract(uv.x * 3), uv.y, 0.5 + 0.4 * sin(uv.x * 18.85), 1) * step(abs(uv.x - 0.4), 0.25)"
)
CANVAS = {"size": [24, 16], "padding": 0}


def _outputs(case):
    return [id for id, each in case.body.items() if each["type"] == "output"]


def repeated(folder, case, rounds, canvas=CANVAS, source=SOURCE):
    """`rounds` is the default of the parameter of that name."""
    path = write(folder / "body.json", graph(**case.body))
    return graph(
        canvas,
        source=source,
        rounds=node("parameter", kind="int", value=rounds, min=0, max=4),
        it=node("repeat", graph=str(path), rounds=wire("rounds"), image_in=wire("source")),
        shown=formula(case.shown, **{name: f"it.{name}" for name in _outputs(case) if name in case.shown}),
    )


def chained(folder, case, rounds, canvas=CANVAS, source=SOURCE):
    path = write(folder / "link.json", graph(**{**case.body, ROUND: node("parameter", kind="int")}))
    nodes, given = {"source": source}, {"image_in": wire("source")}
    for index in range(rounds):
        nodes[f"link{index}"] = node("group", graph=str(path), round=index, **given)
        given = {f"{n}_in": wire(f"link{index}.{n}") for n in _outputs(case) if f"{n}_in" in case.body}
    last = {name: f"link{rounds - 1}.{name}" for name in _outputs(case) if name in case.shown}
    return graph(canvas, **nodes, shown=formula(case.shown, **last))


def nested(folder):
    """A body that repeats a blur once more in each round."""
    inner = write(folder / "inner.json", graph(**CASES["blur by the round"].body))
    return Case(
        _body(
            times=formula("n + 1", n=ROUND),
            inner=node("repeat", graph=str(inner), rounds=wire("times"), image_in=wire("image_in")),
            it=formula("color(x.gbr * 0.9 + 0.1 * uv.y, 1)", x="inner.image"),
        )
    )


def everything(folder):
    """An inner repeat whose rounds come from a number that the outer one carries."""
    body = {**nested(folder).body, "times_in": node("parameter", value=1)}
    body["more"] = formula("x + n * 0.5 + 0.5", x="times_in", n=ROUND)
    return Case({**body, "times": node("output", value=wire("more"))})
