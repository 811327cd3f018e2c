"""Playing, scrubbing and rendering give the same frame, for every gallery graph that has state."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from fxloom import _document
from fxloom._render.overrides import with_size
from fxloom._render.stage import Renderer
from fxloom._take import NO_TAKE
from fxloom._take_file import read_take, write_take

GRAPHS = Path(__file__).parents[2] / "graphs"
SIZE = (160, 90)


def staged(name, renderer=None, scale=1):
    stage = (renderer or Renderer()).stage(with_size(_document.read(GRAPHS / f"{name}.json"), SIZE))
    return stage.shot(stage.output(), scale=scale, depths=())


def pytest_generate_tests(metafunc):
    if "stateful" in metafunc.fixturenames:
        names = sorted(path.stem for path in GRAPHS.glob("*.json"))
        metafunc.parametrize("stateful", [name for name in names if has_state(name)])


@cache
def has_state(name):
    return staged(name).has_state


def step_shaders(shot):
    playback = shot.compiled.playback
    tasks = (*playback.starts, playback.step_task)
    return [(shader.vertex, shader.fragment) for task in tasks for _, shader in task.shaders()]


def test_the_graphs_with_state_are_found():
    assert all(map(has_state, ("paint_trail", "ripples", "reaction_diffusion")))
    assert not has_state("recolor")


def test_a_frame_is_the_same_played_sought_from_either_side_or_alone(stateful):
    player = staged(stateful, Renderer(all_live=True))
    played = [player.draw(frame / 30, carry_on=True)[0] for frame in range(20)]
    assert not np.array_equal(played[10], played[11])
    for frame in (11, 2, 11, 19, 0, 17):
        assert np.array_equal(player.draw(frame / 30)[0], played[frame]), frame
    assert np.array_equal(staged(stateful, Renderer(all_live=True)).draw(11 / 30)[0], played[11])


def test_a_time_is_the_same_step_at_any_frame_rate(stateful):
    def played(fps):
        shot = staged(stateful)
        return [shot.draw(frame / fps)[0] for frame in range(fps // 3 + 1)][-1]

    at_24, at_30, at_60 = map(played, (24, 30, 60))
    assert np.array_equal(at_24, at_30)
    assert np.array_equal(at_24, at_60)


def test_the_editor_steps_with_the_shaders_of_a_render_at_any_scale(stateful):
    headless, editor = staged(stateful), Renderer(all_live=True)
    full, reduced = staged(stateful, editor), staged(stateful, editor, 0.5)
    assert step_shaders(full) == step_shaders(reduced) == step_shaders(headless) != []
    assert np.allclose(full.draw(0.5)[0], headless.draw(0.5)[0], atol=1e-3, rtol=1e-3)
    assert reduced.advance(0.5, seconds=0) == 0.5  # The state is there already.


@pytest.mark.parametrize("name", ["paint_trail", "ripples", "reaction_diffusion"])
def test_a_recorded_take_replays_what_was_seen_at_any_frame_rate(name, tmp_path):
    shot, take, seen = staged(name, Renderer(all_live=True)), NO_TAKE, []
    for frame in range(16):
        now = frame / 30
        seen.append(shot.with_take(take).draw(now, carry_on=True)[0])
        if frame >= 3:
            take = take.moved(now, frame / 17, 0.5 + 0.3 * np.sin(frame))
        if frame in (3, 12):
            take = take.switched(now, "mouse_left", frame == 3)
    write_take(path := tmp_path / "stroke.take.json", take)

    def replay():
        return staged(name, Renderer(all_live=True)).with_take(read_take(path))

    again, at_24 = replay(), replay()
    assert all(np.array_equal(again.draw(frame / 30)[0], seen[frame]) for frame in range(16))
    assert np.array_equal([at_24.draw(frame / 24)[0] for frame in range(13)][-1], seen[15])
    assert abs(shot.draw(0.5)[0] - seen[15]).max() > 0.1
