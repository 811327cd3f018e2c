import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from fxloom import FxloomError
from fxloom_nodes.color import cube_file
from graphing import apply, effect, graph, node, picture, random_pixels, value_of, wire

RNG_POINTS = np.random.default_rng(1).random((200, 3))
POINTS = np.vstack(
    [
        RNG_POINTS,
        RNG_POINTS[:20, [0, 0, 1]],
        RNG_POINTS[:20, [0, 1, 1]],
        RNG_POINTS[:20, [0, 0, 0]],
        np.eye(3),
        np.ones(3),
    ]
)
SWAP = "LUT_3D_SIZE 2\n" + "".join(f"{b} {g} {r}\n" for b in (0, 1) for g in (0, 1) for r in (0, 1))
"""Red and blue change places."""


def lines(rows):
    return "".join(f"{r:.7f} {g:.7f} {b:.7f}\n" for r, g, b in rows)


@pytest.fixture
def cube(tmp_path):
    def write(text):
        path = tmp_path / "look.cube"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return write


def graded(points, file, **inputs):
    pixels = np.float32([[(*point, 1) for point in points]])
    return apply("lut", pixels, "color", dtype="float32", file=file, space="linear", **inputs)[0, :, :3]


def random_table(size):
    """Indexed by red, green and blue, and as the text of a file."""
    entries = np.random.default_rng(size).random((size, size, size, 3))
    return entries, f"LUT_3D_SIZE {size}\n" + lines(entries.transpose(2, 1, 0, 3).reshape(-1, 3))


@pytest.mark.parametrize("size", [2, 17])
def test_trilinear_matches_scipy(size, cube):
    entries, text = random_table(size)
    expected = RegularGridInterpolator([np.linspace(0, 1, size)] * 3, entries)(POINTS)
    assert np.allclose(graded(POINTS, cube(text), interpolation="trilinear"), expected, atol=1e-5)


@pytest.mark.parametrize("size", [2, 17])
def test_tetrahedral_walks_the_edges_of_a_cell(size, cube):
    entries, text = random_table(size)

    def walked(point):
        place = point * (size - 1)
        cell = np.minimum(place.astype(int), size - 2)
        order = np.argsort(cell - place)
        corners = [tuple(cell + np.isin(range(3), order[:steps])) for steps in range(4)]
        rises = [entries[end] - entries[start] for start, end in pairwise(corners)]
        return entries[corners[0]] + (place - cell)[order] @ rises

    assert np.allclose(graded(POINTS, cube(text)), list(map(walked, POINTS)), atol=1e-5)


def test_a_1d_table_longer_than_a_texture_is_wide_bends_each_channel_over_its_domain(cube):
    steps = np.linspace(0, 1, 20_000)
    text = "LUT_1D_SIZE 20000\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 1 1 4\n" + lines(steps[:, None] ** (2, 1, 3))
    result = graded([(0.5, 0.5, 2), (-1, 9, 4)], cube(text))
    assert np.allclose(result, [(0.25, 0.75, 0.125), (0, 1, 1)], atol=1e-5)


def test_a_shaper_comes_before_the_3d_table(cube):
    head = "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 8\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 0\n2 1 2\n"
    assert np.allclose(graded([(2, 4, 8)], cube(head + SWAP.partition("\n")[2])), [(1, 0.25, 0.25)])


def test_video_range_tables_are_fitted_to_full_range(cube):
    straight, ends = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", np.array([[64] * 3, [940] * 3]) / 1023
    assert np.allclose(graded([(0, 0, 0), (1, 1, 1)], cube("LUT_IN_VIDEO_RANGE\n" + straight)), ends)
    assert np.allclose(graded(ends, cube("LUT_OUT_VIDEO_RANGE\n" + straight)), [[0] * 3, [1] * 3], atol=1e-6)


def test_a_table_works_on_srgb_values_by_the_amount(cube):
    result = apply("lut", np.uint8([[(200, 7, 100, 9)]]), "color", file=cube(SWAP), amount=0.25)
    assert result[0, 0].tolist() == [175, 7, 125, 9]


@pytest.mark.parametrize(
    "text",
    [
        SWAP,
        "\ufeff" + SWAP.replace("\n", "\r\n"),
        SWAP.replace("\n", "\r").rstrip(),
        '# A note\n\nTITLE "Take #2"\n' + SWAP.replace(" ", "\t ").replace("\n", " # more\n\n"),
        'TITLE "Été"\n'.encode("cp1252") + SWAP.lower().replace("1", "+1.0e0").encode(),
    ],
    ids=["plain", "windows", "classic mac", "comments", "latin title"],
)
def test_a_file_is_read_however_it_was_saved(text, cube):
    pixels = random_pixels(8, 8)
    assert np.array_equal(apply("lut", pixels, "color", file=cube(text)), pixels[..., [2, 1, 0, 3]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs LUT_3D_SIZE or LUT_1D_SIZE"),
        ("0 0 0\n", "needs LUT_3D_SIZE or LUT_1D_SIZE"),
        (SWAP[:-6], "ends after 7 of its 8 rows"),
        (SWAP + "0 0 0\n", "line 10: there are more than the 8 rows"),
        (SWAP.replace("0 1 0", "0 1"), "line 4: expected 3 finite numbers, not '0 1'"),
        (SWAP.replace("0 1 0", "nan 1 0"), "line 4: expected 3 finite numbers"),
        (SWAP.replace("0 1 0", "0 1e99 0"), "line 4: expected 3 finite numbers"),
        (SWAP.replace("0 1 0", "0,0 1,0 0,0"), "write decimals with a point"),
        (
            "LUT_3D_SIZE 100000\n0 0 0\n",
            "line 1: LUT_3D_SIZE must be a whole number from 2 to 129, not 100000",
        ),
        ("LUT_1D_SIZE 1\n0 0 0\n", "from 2 to 65,536, not 1"),
        ("LUT_3D_SIZE 2\n" + SWAP, "line 2: LUT_3D_SIZE must come once"),
        (SWAP + "DOMAIN_MAX 2 2 2\n", "line 10: DOMAIN_MAX must come once, before the rows"),
        ("DOMAIN_MAX 1 0 1\n" + SWAP, "line 1: the range of inputs must end above"),
        ("LUT_3D_INPUT_RANGE 0 2\nDOMAIN_MAX 1 1 1\n" + SWAP, "line 2: DOMAIN_MAX disagrees"),
        ("LUT_1D_INPUT_RANGE 0 2\n" + SWAP, "line 1: this is the range of a table that has no LUT_1D_SIZE"),
        ("LUT_SIZE 2\n", "line 1: 'LUT_SIZE' is not a keyword"),
        (SWAP.encode("utf-16"), "line 1: this is not plain text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "line 1: this is not plain text"),
        (b"RIFF\x10\0\0\0WEBP", "line 1: this is not plain text"),
    ],
    ids=lambda text: ascii(text[-16:]),
)
def test_a_bad_file_is_refused_by_name_and_line(text, message, cube):
    with pytest.raises(FxloomError, match=f"node 'it'.*look.cube.*{re.escape(message)}"):
        value_of("lut", file=cube(text))


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path, cube, monkeypatch):
    monkeypatch.setattr(cube_file, "MAX_BYTES", 10)
    for file, message in (
        (tmp_path / "gone.cube", "no such file"),
        (tmp_path, "not a file"),
        (cube(SWAP), "the limit is 10"),
    ):
        with pytest.raises(FxloomError, match=message):
            value_of("lut", file=str(file))


def test_a_table_is_read_again_when_its_file_changes(cube):
    it = node("lut", color=wire("source"), file=cube(SWAP))
    made = effect(graph(source=picture(np.uint8([[(200, 7, 100, 255)]])), it=it))
    assert made.render()[0, 0, :3].tolist() == [100, 7, 200]
    cube("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    assert made.render()[0, 0, :3].tolist() == [55, 248, 155]
