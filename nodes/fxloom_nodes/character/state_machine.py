"""A state machine whose conditions are wires, and the weights that cross-fade its states."""

from fxloom import node as fx
from fxloom.node import Expr, Float, Ports, node, port, select
from fxloom_nodes.character.transitions import ANY, Machine, parse

_SLACK = 1e-6
"""In seconds. A wait of a whole number of steps ends on that step, however their sum was rounded."""


def _ports(rules: str) -> Ports:
    machine = parse(rules)
    return Ports(
        dict.fromkeys(machine.conditions, ("bool", port(False, uniform=True))),
        {"out": "int", "time": "float", **dict.fromkeys(machine.states, "float")},
    )


def _following(machine: Machine, conditions: dict[str, Expr], current: Expr, age: Expr) -> Expr:
    """The state that the first rule to apply leads to."""
    chosen = current
    for rule in reversed(machine.rules):
        applies = (
            fx.lift(True) if rule.source == ANY else fx.equal(current, machine.states.index(rule.source))
        )
        if rule.after:
            applies &= age >= rule.after - _SLACK
        for name, wanted in rule.terms:
            applies &= conditions[name] if wanted else ~conditions[name]
        chosen = select(applies, float(machine.states.index(rule.target)), chosen)
    return chosen


@node("Character", synonyms=("fsm", "animator", "transition", "cross-fade", "animation tree"), ports=_ports)
def state_machine(
    rules: str = "idle -> walk if moving; walk -> idle if not moving",
    fade: Float = port(0.2, 0, 1, uniform=True),
    **conditions: Expr,
) -> dict[str, Expr]:
    """Be in one state at a time, move between states by rules, and cross-fade as it does.

    `rules` are parted by semicolons, and each is like `idle -> walk if moving and not tired`. Every condition
    becomes an input. `land -> idle after 0.3` waits until the state has lasted that many seconds, and may
    go on with `if`. `any -> jump` applies in every state. At each step the first rule that applies is taken.

    Every state becomes an output: its weight, which rises to 1 in `fade` seconds. The weights sum to 1, and
    a fade that is interrupted carries on from where they stand. `out` numbers the present state, from 0 in
    the order of mention, and `time` is how long it has lasted. The machine starts in state 0, or where the
    conditions at time 0 lead from there.
    """
    machine, step = parse(rules), 1 / fx.step_rate()
    first = fx.lift(0.0)
    for _ in machine.states[1:]:
        first = _following(machine, conditions, first, fx.lift(0.0))

    def advance(held: Expr) -> Expr:
        chosen = _following(machine, conditions, held.x, held.y + step)
        return fx.vector(chosen, select(fx.equal(chosen, held.x), held.y + step, 0))

    current, age = fx.split(fx.state(fx.vector(first, 0), advance))
    next_state, next_age = fx.split(advance(fx.vector(current, age)))

    def left_after(seconds: Expr) -> Expr:
        return 1 - fx.smoothstep(0, 1, seconds / fx.maximum(fade, 1e-9))

    # Every weight goes the same share of its way to 0 or 1, which keeps their sum whatever it interrupts.
    kept = left_after(next_age + step) / fx.maximum(left_after(next_age), 1e-9)

    def weight(index: int) -> Expr:
        start, goal = (select(fx.equal(state, index), 1.0, 0.0) for state in (first, next_state))
        return fx.state(start, lambda held: fx.mix(goal, held, kept))

    weights = {name: weight(index) for index, name in enumerate(machine.states)}
    return {"out": current, "time": age, **weights}
