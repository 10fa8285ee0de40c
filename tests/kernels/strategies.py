"""Hypothesis strategies for grids in every dtype and memory layout."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)

DTYPES = ["uint8", "int64", "int8", "int16", "int32", "uint16", "uint32", "uint64", "bool", "q"]


def _unaligned(grid):
    return np.frombuffer(b"\0" + grid.tobytes(), grid.dtype, offset=1).reshape(grid.shape)


LAYOUTS = {
    "plain": lambda grid: grid,
    "fortran": np.asfortranarray,
    "reversed": lambda grid: grid[::-1, ::-1].copy()[::-1, ::-1],
    "stepped": lambda grid: grid.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "window": lambda grid: np.pad(grid, 1)[1:-1, 1:-1],
    "swapped": lambda grid: grid.astype(grid.dtype.newbyteorder()),
    "unaligned": _unaligned,
    "lists": lambda grid: grid.tolist() if grid.size else grid,
}

sides = st.integers(0, 9) | st.integers(1, 35) | st.sampled_from([30, 63, 64, 65, 70])
shapes = st.tuples(sides, sides)
dtypes = st.sampled_from(["uint8", "int64"]) | st.sampled_from(DTYPES)


def value_range(dtype):
    if dtype == np.dtype(bool):
        return 0, 1
    return np.iinfo(dtype).min, min(np.iinfo(dtype).max, 2**63 - 1)


def _cells(random, shape, palette):
    """Noise, a sparse scene, lines or a tiling: each finds different faults."""
    noise = random.choice(palette, shape)
    kind = random.integers(4)
    if kind == 0 or noise.size == 0:
        return noise
    if kind == 1:
        return np.where(random.random(shape) < random.random() ** 2, noise, palette[0])
    rows, cols = np.indices(shape)
    down, across = random.integers(1, 5, 2)
    if kind == 2:
        return noise[rows % down, cols % across]
    return np.where((rows % (down + 1) == 0) | (cols % (across + 2) == 1), palette[-1], noise)


@st.composite
def grids(draw, shapes=shapes, dtypes=dtypes, values=None):
    """Mostly colours; unless `values` is a (low, high) range, also the dtype's extremes."""
    dtype = draw(dtypes)
    low, high = value_range(dtype)
    if values:
        low, high = max(low, values[0]), min(high, values[1])
    colors = st.integers(0, min(high, 9))
    extremes = st.sampled_from([low, high, max(low, -1), min(high, 10), min(high, 256)])
    palette = draw(
        st.lists(draw(st.sampled_from([colors, colors | extremes])), min_size=1, max_size=7)
    )
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    grid = _cells(random, draw(shapes), np.array([0, *palette][draw(st.integers(0, 1)) :], dtype))
    return LAYOUTS[draw(st.just("plain") | st.sampled_from(list(LAYOUTS)))](grid)
