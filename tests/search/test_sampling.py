"""Tasks with many examples, many test inputs or large grids."""

import numpy as np
from arcfast.search import WORK_PER_EFFORT, search

WORK = WORK_PER_EFFORT // 5


def solves(rule, inputs, tests, work=WORK):
    found = search([(grid, rule(grid)) for grid in inputs], tests, work)
    return all(map(np.array_equal, found.answers[0].grids, map(rule, [*inputs, *tests])))


def noise(count, side, colors=6):
    return list(np.random.default_rng(0).integers(0, colors, (count, side, side), np.uint8))


def test_many_test_inputs_do_not_starve_the_search():
    grids = noise(103, 30)
    assert solves(np.flipud, grids[:3], grids[3:])


def test_an_example_that_refutes_the_answer_joins_the_search():
    grids = noise(21, 6, colors=3)
    for grid in grids[12::2]:
        grid[2, :3] = 3
    assert solves(np.array([0, 5, 2, 7], np.uint8).take, grids[:20], grids[20:])


def test_thousands_of_examples_make_it_sure_for_no_more_work():
    grids = noise(3001, 5)
    few, many = (search([(g, g.T) for g in grids[:n]], grids[-1:], WORK) for n in (10, 3000))
    assert many.sure
    assert many.work == few.work


def test_one_wrong_example_among_many_does_not_cost_the_answer():
    *grids, test = noise(41, 5)
    examples = [(grid, np.flipud(grid)) for grid in grids]
    examples[30] = grids[30], grids[0]
    assert np.array_equal(search(examples, [test], WORK).answers[0].grids[-1], np.flipud(test))


def large_scene(seed, side):
    """Two objects, each far larger than a byte can count."""
    random = np.random.default_rng(seed)
    grid = np.zeros((side, side), np.uint8)
    split = random.choice([2, 3]) * side // 5
    grid[1:split, 1 : side - random.integers(1, 4)] = 1
    grid[split + 1 : -1, random.integers(1, 4) : -1] = 1
    return grid


def recolor_the_larger(grid):
    upper = np.arange(len(grid))[:, None] < np.flatnonzero(~grid.any(axis=1))[1]
    larger = upper if (grid * upper).sum() > (grid * ~upper).sum() else ~upper
    return grid + (grid * larger)


def test_the_larger_of_two_large_objects_is_found_on_any_size_of_grid():
    for side in (30, 128):
        grids = [large_scene(seed, side) for seed in range(12)]
        assert solves(recolor_the_larger, grids[:4], grids[4:])


def test_an_answer_may_be_larger_than_any_example():
    assert solves(lambda grid: np.kron(grid, np.ones((3, 3), np.uint8)), noise(3, 4), noise(1, 20))


def test_contradictory_examples_still_give_a_program():
    grid = np.ones((3, 3), np.uint8)
    examples = [(grid, np.ones(shape, np.uint8)) for shape in [(2, 2), (5, 7)]]
    for work in (0, WORK // 10):
        found = search(examples, [grid], work)
        assert found.answers[0].grids[-1] is not None
        assert found.answers[0].probability < 0.1
        assert not found.sure
