"""Gerstner waves."""

import numpy as np
import pytest

from graphing import floats, graph, node, value_of, wire

SEA = [((1, 0), 0.2, 60), ((0.6, 0.8), 0.15, 31), ((1, 1), 0.1, 18)]


def summed(output, position, time):
    waves = ({"direction": list(d), "steepness": s, "wavelength": length} for d, s, length in SEA)
    return sum(value_of("gerstner_wave", output, position=position, time=time, **w)[:3] for w in waves)


def offsets(x, z, time, direction, steepness, wavelength):
    (dx, dz), k = np.divide(direction, np.hypot(*direction)), 2 * np.pi / wavelength
    phase = k * (dx * x + dz * z) - np.sqrt(9.8 * k) * time
    return steepness / k * np.dstack([dx * np.cos(phase), np.sin(phase), dz * np.cos(phase)])


def on_the_gpu(output, time, **inputs):
    """The wave over 80 metres each way."""
    nodes = {
        "uv": node("uv"),
        "place": node("multiply", a=wire("uv"), b=80),
        "wave": node("gerstner_wave", position=wire("place"), **inputs),
        "image": node("output", value=wire(f"wave.{output}")),
    }
    return floats(graph({"size": [16, 16]}, **nodes), time=time)[..., :3]


def test_three_waves_move_a_point_here_and_give_it_this_normal():
    assert np.add((10, 0, 5), summed("offset", [10, 5], 2)) == pytest.approx(
        [11.5801, -2.1107, 5.6185], abs=1e-4
    )
    along_z = np.add((0, 0, 1), summed("tangent_z", [10, 5], 2))
    normal = np.cross(along_z, np.add((1, 0, 0), summed("tangent_x", [10, 5], 2)))
    assert normal / np.linalg.norm(normal) == pytest.approx([-0.1927, 0.9724, -0.1319], abs=1e-4)


@pytest.mark.parametrize("time", [0, 2, 36_000])
@pytest.mark.parametrize("direction", [[1, 0], [-30, 40], [0.001, 0.002]])
def test_a_wave_follows_its_formula_for_a_direction_of_any_length_even_after_hours(direction, time):
    z, x = (np.mgrid[:16, :16] + 0.5) * 5
    found = on_the_gpu("offset", time, direction=direction, steepness=0.3, wavelength=23)
    assert abs(found - offsets(x, z, time, direction, 0.3, 23)).max() < 1e-4


@pytest.mark.parametrize(("output", "dx", "dz"), [("tangent_x", 1e-4, 0), ("tangent_z", 0, 1e-4)])
def test_the_tangents_are_how_the_offset_changes(output, dx, dz):
    z, x = (np.mgrid[:16, :16] + 0.5) * 5
    ahead, behind = (offsets(x + side * dx, z + side * dz, 1, (3, -4), 0.3, 23) for side in (1, -1))
    found = on_the_gpu(output, 1, direction=[3, -4], steepness=0.3, wavelength=23)
    assert abs(found - (ahead - behind) / 2e-4).max() < 1e-4
