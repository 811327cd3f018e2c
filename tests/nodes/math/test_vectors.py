import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from fxloom import FxloomError
from graphing import apply, random_pixels, value_of


@pytest.mark.parametrize(
    ("type", "inputs", "expected"),
    [
        ("combine", {"x": 1, "y": 2, "z": 3, "type": "vec3"}, [1, 2, 3]),
        ("split", {"value": [1, 2, 3], "output": "z"}, [3]),
        ("swizzle", {"value": [5, 6, 7], "pattern": "zx01"}, [7, 5, 0, 1]),
        ("swizzle", {"value": [5, 6, 7], "pattern": ".BG"}, [7, 6]),
        ("swizzle", {"value": 5, "pattern": "y0"}, [5, 0]),
        ("dot", {"a": [1, 2, 3], "b": [4, -5, 6]}, [12]),
        ("dot", {"a": "#ffffff", "b": 1}, [3]),
        ("cross", {"a": [1, 2, 3], "b": [4, 5, 6]}, [-3, 6, -3]),
        ("cross", {"a": [2, 0], "b": [1, 3]}, [6]),
        ("length", {"value": [2, -3, 6]}, [7]),
        ("length", {"value": -2}, [2]),
        ("distance", {"a": [1, 1], "b": [4, 5]}, [5]),
        ("normalize", {"value": [3, -4]}, [0.6, -0.8]),
        ("normalize", {"value": [0, 0]}, [0, 0]),
        ("reflect", {"value": [1, -2], "normal": [0, 5]}, [1, 2]),
        ("reflect", {"value": [1, 0, 2], "normal": [1, 1, 0]}, [0, -1, 2]),
        ("rotate_vector", {"value": [2, 0], "angle": 90}, [0, 2]),
        ("rotate_vector", {"value": [2, 0, 1, 9], "angle": -90}, [0, -2, 1, 9]),
        ("rotate_vector", {"value": [2, 1], "axis": [0, 0, 0]}, [2, 1]),
        ("angle", {"value": [0, 2]}, [90]),
        ("angle", {"value": [-1, -1]}, [-135]),
        ("angle", {"value": [0, 0]}, [0]),
        ("direction", {"angle": 120, "length": 2}, [-1, 3**0.5]),
    ],
)
def test_a_vector_node_gives_the_values_worked_by_hand(type, inputs, expected):
    assert value_of(type, **inputs)[: len(expected)] == pytest.approx(expected, abs=1e-5)


def test_turning_about_any_axis_matches_scipy():
    points = np.random.default_rng(0).normal(size=(1, 50, 4)).astype(np.float32)
    points[..., 3] = 1
    turned = apply("rotate_vector", points, "value", dtype="float32", angle=70, axis=[2, -3, 6])
    expected = Rotation.from_rotvec(np.array([2, -3, 6]) * 10, degrees=True).apply(points[0, :, :3])
    assert np.allclose(turned[0, :, :3], expected, atol=1e-5)


def test_swapping_the_channels_of_a_colour_gives_a_colour_with_its_alpha():
    pixels = random_pixels(8, 8)
    assert np.array_equal(apply("swizzle", pixels, "value", pattern="bgr"), pixels[..., [2, 1, 0, 3]])


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("", "1 to 4"), ("xyzwx", "1 to 4"), ("uv", "not 'uv'"), ("xz", "no component z")],
)
def test_a_bad_pattern_is_explained(pattern, message):
    with pytest.raises(FxloomError, match=message):
        value_of("swizzle", value=[1, 2], pattern=pattern)
