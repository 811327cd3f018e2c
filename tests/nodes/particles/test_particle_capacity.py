"""With an automatic capacity, no particle vanishes before its time."""

import numpy as np
import pytest

from graphing import effect, graph, node, wire, write

CANVAS = {"size": [48, 48], "step_rate": 10}
BLINK = {"keys": [[index / 5, index % 2 == 0] for index in range(20)]}


def system(capacity, emitter, **nodes):
    return effect(
        graph(
            CANVAS,
            **nodes,
            e=node("emitter_2d", **{"lifetime": 3, "speed": 0.15, **emitter}),
            p=node("particles_2d", emitter=wire("e"), capacity=capacity),
            it=node("draw_particles_2d", particles=wire("p"), size=0.004, blend="add"),
        )
    )


@pytest.mark.parametrize(
    ("emitter", "nodes"),
    [
        ({"rate": 2000}, {}),
        ({"rate": 0, "burst": 5000}, {}),
        ({"rate": 0, "burst": 900, "interval": 0.3}, {}),
        ({"rate": 0, "burst": 900, "trigger": BLINK}, {}),
        ({"rate": {"keys": [[0, 0], [1, 4000], [3, 0]]}}, {}),
        ({"rate": wire("n")}, {"n": node("oscillator", low=0, high=5000, shape="triangle")}),
        ({"rate": wire("n")}, {"n": node("wiggle", low=0, high=5000)}),
        ({"rate": wire("n")}, {"t": node("time"), "n": node("multiply", a=wire("t"), b=1500)}),
        (
            {"rate": 2000, "lifetime": wire("n")},
            {"f": node("particle"), "n": node("remap", value=wire("f.random"), to_low=1, to_high=4)},
        ),
    ],
)
def test_it_draws_what_a_capacity_with_room_to_spare_does(emitter, nodes):
    auto, roomy, small = (
        system(capacity, emitter, **nodes).render(time=2.5, dtype="float32")
        for capacity in ("auto", 40_000, 2000)
    )
    assert np.allclose(auto, roomy, atol=1e-4)
    assert not np.allclose(small, roomy, atol=0.01)


def test_a_rate_past_the_limit_gets_a_notice(cli, tmp_path):
    nodes = {"e": node("emitter_2d", rate=3e6), "p": node("particles_2d", emitter=wire("e"))}
    write(tmp_path / "many.json", graph(**nodes, it=node("draw_particles_2d", particles=wire("p"))))
    assert "more particles may be alive than the limit of 2,097,152" in "".join(cli("check", "many.json")[1:])


def test_it_follows_a_live_rate():
    nodes = {"rate": node("parameter", value=10)}
    auto, roomy = (system(capacity, {"rate": wire("rate")}, **nodes) for capacity in (None, 40_000))
    for rate in (10, 5000):
        assert np.array_equal(auto.render(rate=rate, time=0.5), roomy.render(rate=rate, time=0.5))


@pytest.mark.parametrize("later", [9000, 0])
@pytest.mark.parametrize("prewarm", [False, True])
def test_a_rate_that_changes_during_play_loses_no_particle(later, prewarm):
    first = 900 if later else 5000

    def played(capacity):
        loaded = system(capacity, {"rate": wire("rate")}, rate=node("parameter", value=first))
        player = loaded.play(dtype="float32", **{"p.prewarm": prewarm})
        player.advance(0.6)
        player.set(rate=later)
        return np.array([player.advance(seconds) for seconds in (0, 0.1, 0.3)])

    roomy = played(40_000)
    assert roomy[-1].std() > 0
    np.testing.assert_allclose(played("auto"), roomy, rtol=1e-3, atol=1e-3)
