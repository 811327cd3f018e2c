"""Playing, scrubbing and rendering give the same frame, for every gallery graph that has state.

Compiling is most of the time, so a graph's tests run together and share two compiles: a render's and the
editor's.
"""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fxloom._document import model
from fxloom._playback.simulation import Simulations
from fxloom._playback.take import NO_TAKE
from fxloom._playback.take_file import read_take, write_take
from fxloom._render.overrides import with_size
from fxloom._render.renderer import Renderer
from stateful import STATEFUL

GRAPHS = Path(__file__).parents[2] / "graphs"
SIZE = (160, 90)


@pytest.fixture(scope="module", params=STATEFUL)
def new_request(request):
    """Makes render requests for one graph. Each starts with no state, unless it is given that of another."""
    document = with_size(model.read(GRAPHS / f"{request.param}.json"), SIZE)
    prepared = {all_live: Renderer(all_live).prepare(document) for all_live in (False, True)}

    def request_for(all_live=False, scale=1, simulations=None):
        made = prepared[all_live].request(prepared[all_live].output(), scale=scale, depths=())
        return replace(made, simulations=simulations or Simulations())

    return request_for


def step_shaders(render_request):
    frame_program = render_request.compiled.frame_program
    functions = (*frame_program.starts, *frame_program.steps)
    return [(shader.vertex, shader.fragment) for function in functions for _, shader in function.shaders()]


def test_a_frame_is_the_same_played_sought_from_either_side_or_alone(new_request):
    player = new_request(all_live=True)
    played = [player.draw(frame / 30, keep_state=True)[0] for frame in range(20)]
    assert not np.array_equal(played[10], played[11])
    for frame in (11, 2, 11, 19, 0, 17):
        assert np.array_equal(player.draw(frame / 30)[0], played[frame]), frame
    assert np.array_equal(new_request(all_live=True).draw(11 / 30)[0], played[11])


def test_a_time_is_the_same_step_at_any_frame_rate(new_request):
    def played(fps):
        render_request = new_request()
        for frame in range(fps // 3):
            assert render_request.advance(frame / fps, seconds=math.inf) == frame / fps
        return render_request.draw(fps // 3 / fps)[0]

    at_24, at_30, at_60 = map(played, (24, 30, 60))
    assert np.array_equal(at_24, at_30)
    assert np.array_equal(at_24, at_60)


def test_the_editor_steps_with_the_shaders_of_a_render_at_any_scale(new_request):
    headless, full = new_request(), new_request(all_live=True)
    reduced = new_request(all_live=True, scale=0.5, simulations=full.simulations)
    assert step_shaders(full) == step_shaders(reduced) == step_shaders(headless)
    states = [
        render_request.compiled.frame_program.plan.states for render_request in (full, reduced, headless)
    ]
    if any(state.initial.type == "image" for state in states[0]):
        assert step_shaders(full) != []
    else:  # All of it is on the host, where expressions take the place of shaders.
        assert states[0] == states[1] == states[2] != ()
    close = np.isclose(full.draw(0.5)[0], headless.draw(0.5)[0], atol=1e-3, rtol=1e-3).all(axis=2)
    # Folding rounds a 3D vertex otherwise, which can move an edge across a pixel's centre.
    is_3d = any(work.has_depth for work in full.compiled.frame_program.plan.passes)
    assert close.mean() >= (0.997 if is_3d else 1)
    assert reduced.advance(0.5, seconds=0) == 0.5  # The state is there already.


@pytest.mark.parametrize("name", ["ink_fluid", "paint_trail", "ripples", "reaction_diffusion"])
def test_a_recorded_take_replays_what_was_seen_at_any_frame_rate(name, tmp_path):
    prepared = Renderer(all_live=True).prepare(with_size(model.read(GRAPHS / f"{name}.json"), SIZE))
    render_request, take, seen = prepared.request(prepared.output(), depths=()), NO_TAKE, []
    for frame in range(16):
        now = frame / 30
        seen.append(render_request.with_take(take).draw(now, keep_state=True)[0])
        if frame >= 3:
            take = take.moved(now, frame / 17, 0.5 + 0.3 * np.sin(frame))
        if frame in (3, 12):
            take = take.switched(now, "mouse_left", frame == 3)
    write_take(path := tmp_path / "stroke.take.json", take)

    def replay():
        return replace(render_request, simulations=Simulations()).with_take(read_take(path))

    again, at_24 = replay(), replay()
    assert all(np.array_equal(again.draw(frame / 30)[0], seen[frame]) for frame in range(16))
    assert np.array_equal([at_24.draw(frame / 24)[0] for frame in range(13)][-1], seen[15])
    assert abs(render_request.draw(0.5)[0] - seen[15]).max() > 0.1
