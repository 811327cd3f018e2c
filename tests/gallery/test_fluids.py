"""The gallery's smoke loops, and stays inside its frame."""

import numpy as np

import fxloom


def test_smoke_loops_without_a_jump_and_never_touches_the_edge():
    frames = np.array(list(fxloom.load("smoke").frames(range(66), scale=0.25)))[..., 3].astype(int)
    changes = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2))
    assert np.abs(frames[64:] - frames[:2]).max() <= 2
    assert 0.3 * np.median(changes) < changes[63] < 1.5 * np.median(changes)
    assert frames.mean(axis=(1, 2)).min() > 15
    assert not frames[:, [0, -1]].any()
    assert not frames[:, :, [0, -1]].any()
