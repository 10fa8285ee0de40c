"""No measure is clamped, and no two small shapes share a number."""

import numpy as np
from arcfast import dsl, kernels, programs


def two_large_objects():
    grid = np.zeros((30, 30), np.uint8)
    grid[:10], grid[11:] = 1, 2
    return grid


def test_large_objects_keep_their_sizes():
    grid = two_large_objects()
    things = dsl.objects(grid)
    sizes = dsl.measure(things, "size")
    assert (sizes[0, 0], sizes[10, 0], sizes[29, 0], sizes.dtype) == (300, -1, 570, np.int16)
    assert np.array_equal(dsl.rank(sizes, "descending") == 0, grid == 2)
    assert dsl.largest(sizes) == 570
    assert dsl.lookup(sizes, {300: 4, 570: 5})[[0, 29], 0].tolist() == [4, 5]
    assert [thing.size for thing in dsl.sort_by(things[::-1], sizes)] == [300, 570]
    program = programs.parse('fill(grid, measure(objects(grid), "size") == 570, 7)')
    assert np.array_equal(program.run(grid), np.where(grid == 2, 7, grid))


def test_long_distances_are_exact():
    corridor = np.arange(1000)[None] == 0
    assert dsl.distance(corridor, "cross")[0, -1] == dsl.steps_to(corridor, "left")[0, -1] == 999
    assert dsl.place_in_grid(corridor, "column")[0, -1] == 999
    assert dsl.everywhere(corridor, 100_000)[0, 0] == 100_000
    stack = np.zeros((2, 200, 200), np.uint8)
    assert kernels.apply_batch(dsl.reading_order, stack)[:, -1, -1].tolist() == [39_999] * 2


def test_shapes_that_fit_in_four_by_four_all_differ():
    masks = (np.arange(1, 2**16)[:, None] >> np.arange(16) & 1).astype(np.uint8).reshape(-1, 4, 4)
    masks = masks[masks[:, 0].any(axis=1) & masks[:, :, 0].any(axis=1)]
    numbers = {dsl.measure(dsl.objects(mask, "colors"), "shape").max() for mask in masks}
    assert len(numbers) == len(masks)
