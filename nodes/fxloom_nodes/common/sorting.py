"""A stable merge sort on the GPU.

Each pass merges pairs of sorted runs, so n entries take log₂ n passes. A pixel cannot write anywhere else, so
it finds the entry that belongs in it: a binary search tells how many of the entries before it come from the
first run (Odeh et al., "Merge path", 2012). A bitonic sort reads about as much, but takes ½ log₂² n passes,
and each pass is a viewport in Godot.
"""

from collections.abc import Callable

from fxloom import node as fx
from fxloom.node import Draw, Expr, select, vector
from fxloom_nodes.common.gpu_arrays import array_size, clamped_entry, computed_array, current_index, doublings

_MAX_PASSES = 24
"""A 32-bit float numbers 2²⁴ entries."""


def sorted_indices(count: Expr, key: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    """Sort the indices below `count` by rising `key`. Return a function from a rank to its index."""

    def entry(index: Expr) -> Expr:
        return clamped_entry(fx.previous(), index, count).xy

    here, run = current_index(count), fx.convert(fx.convert(1, "int") << fx.iteration(), "float")
    first = fx.floor((here + 0.5) / (2 * run)) * (2 * run)
    second, rank = first + run, here - first
    first_length, second_length = fx.minimum(count - first, run), fx.clamp(count - second, 0, run)

    def halve(_: Expr, low: Expr, high: Expr) -> list[Expr]:
        middle = fx.floor((low + high) * 0.5)
        more = (low < high) & (entry(first + middle).x <= entry(second + rank - 1 - middle).x)
        return [select(more, middle + 1, low), select(more, high, middle)]

    bounds = fx.maximum(rank - second_length, 0), fx.minimum(rank, first_length)
    taken, _ = fx.loop(fx.clamp(fx.iteration() + 1, 1, _MAX_PASSES), bounds, halve)
    a, b = entry(first + taken), entry(second + rank - taken)
    from_first = (taken < first_length) & ((rank - taken >= second_length) | (a.x <= b.x))
    merged = fx.raster(
        Draw(vector(select(from_first, a, b), 0, 0)),
        size=array_size(count),
        format="rg32f",
        start=computed_array(count, lambda index: vector(key(index), index, 0, 0), "rg32f"),
        repeat=doublings(count),
    )
    return lambda rank: clamped_entry(merged, rank, count).y
