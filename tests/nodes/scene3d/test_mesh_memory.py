"""Building a mesh allocates little more than its own size. `benchmarks/mesh_memory.py` tries large ones."""

import tracemalloc

import pytest

import fxloom
from fxloom_nodes.scene3d import camera_grid, foliage, mesh_edits, primitives
from fxloom_nodes.scene3d.instancing import repeated

CELLS = 600
TRIANGLES = 2 * CELLS**2
BYTES_A_TRIANGLE = 36
"""Three indices, and half a vertex of 12 floats."""


def peak_bytes(build):
    tracemalloc.start()
    try:
        build()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "build",
    [
        lambda: primitives._plane.__wrapped__(CELLS),
        lambda: primitives._sphere.__wrapped__(848),
        lambda: primitives._cylinder.__wrapped__(CELLS, CELLS),
        lambda: camera_grid._rings.__wrapped__(164, 4),
        lambda: mesh_edits.subdivide(primitives.plane_3d(cells=75), levels=3),
    ],
    ids=["plane", "sphere", "cylinder", "camera grid", "subdivide"],
)
def test_a_mesh_is_built_in_under_three_times_its_size(build):
    assert BYTES_A_TRIANGLE * TRIANGLES * 0.9 < peak_bytes(build) < 3 * BYTES_A_TRIANGLE * TRIANGLES


@pytest.mark.parametrize(
    "edit", [foliage.leaf_cards, foliage.thin_cards, lambda mesh: repeated(mesh.parts[0].mesh, 1)]
)
def test_an_edit_takes_less_than_the_mesh_again(edit):
    mesh = primitives.plane_3d(cells=CELLS)
    assert peak_bytes(lambda: edit(mesh)) < BYTES_A_TRIANGLE * TRIANGLES


def test_a_camera_grid_past_the_limit_is_refused_before_it_is_built():
    with pytest.raises(fxloom.FxloomError, match=r"would have 32,145,568 triangles; the limit is 20,000,000"):
        camera_grid.camera_grid(cells=1024, levels=20)
