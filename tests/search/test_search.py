"""The search on made-up tasks, whose rules are known."""

import numpy as np
import pytest
from arcfast import _core
from arcfast.search import WORK_PER_EFFORT, search
from arcfast.solver import StopReason, load_settings, solve_task
from arcfast.tasks import Example, Puzzle, is_right
from scipy import ndimage

from tests.support.puzzles import make_puzzle

NOISE = make_puzzle(lambda grid: np.random.default_rng(grid.sum()).integers(0, 9, grid.shape))


def scene(random):
    """Three rectangles of different colours and areas, in separate rows and columns."""
    grid = np.zeros(random.integers(16, 19, 2), np.uint8)
    sizes = random.permutation([(2, 2), (2, 3), (3, 3), (3, 4), (4, 4)])[:3]
    colors = random.permutation([1, 2, 3, 4, 6])[:3]
    places = zip(random.permutation(3) * 5, random.permutation(3) * 5, strict=True)
    for (height, width), color, (top, left) in zip(sizes, colors, places, strict=True):
        grid[top + 1 : top + 1 + height, left + 1 : left + 1 + width] = color
    return grid


def ranked_colors(grid):
    return sorted(set(grid.flat) - {0}, key=lambda color: (grid == color).sum())


def crop(grid, color):
    return grid[ndimage.find_objects((grid == color).astype(int))[0]]


def crop_the_largest(grid):
    return crop(grid, ranked_colors(grid)[-1])


def outline_the_smallest(grid):
    smallest = grid == ranked_colors(grid)[0]
    return np.where(ndimage.binary_dilation(smallest, np.ones((3, 3))) & ~smallest, 8, grid)


def drop_all(grid):
    return np.take_along_axis(grid, np.argsort(grid > 0, 0, stable=True), 0)


def move_the_largest(grid):
    largest = np.where(grid == ranked_colors(grid)[-1], grid, 0)
    return grid - largest + np.roll(largest, 1, 1)


def hollow_out(grid):
    return np.where(ndimage.binary_erosion(grid), 0, grid)


def keep_the_middle_one(grid):
    colors = list(dict.fromkeys(grid[grid > 0]))
    return np.where(grid == colors[1], grid, 0)


def line_up_by_size(grid):
    crops = [crop(grid, color) for color in ranked_colors(grid)]
    height = max(map(len, crops))
    return np.hstack([np.pad(each, ((height - len(each), 0), (0, 0))) for each in crops])


RULES = [crop_the_largest, outline_the_smallest, drop_all, move_the_largest, hollow_out]
ORDERINGS = [keep_the_middle_one, line_up_by_size]


def task_for(rule, view=lambda grid: grid):
    random = np.random.default_rng(1)
    pairs = [(view(grid), view(rule(grid))) for grid in (scene(random) for _ in range(5))]
    *examples, test = (Example(*(np.array(g, np.uint8, order="C") for g in p)) for p in pairs)
    return Puzzle("made-up", tuple(examples), (test.input,)), test.output


def solve(puzzle, **search):
    return solve_task(puzzle, load_settings(strategy="search", search={"effort": 0.4, **search}))


@pytest.mark.parametrize("rule", RULES + ORDERINGS)
@pytest.mark.parametrize(
    "view",
    [np.asarray, np.transpose, np.array([7, 0, 9, 1, 5, 2, 3, 4, 6, 8]).take],
    ids=["plain", "transposed", "recoloured"],
)
def test_finds_the_rule_however_the_task_is_shown(rule, view):
    puzzle, answer = task_for(rule, view)
    result = solve(puzzle)
    assert result.fits
    assert np.array_equal(result.attempts[0][0], answer)


@pytest.mark.parametrize("rule", RULES)
def test_one_wrong_cell_does_not_cost_the_attempt(rule):
    puzzle, answer = task_for(rule)
    puzzle.examples[1].output[1, 1] = 9
    result = solve(puzzle)
    assert is_right(result.attempts[0], answer)
    assert not result.sure


def test_a_cycle_carries_on_past_the_examples():
    def pair(side, row, column):
        grid = np.zeros((side, side), np.uint8)
        grid[row, column] = 1
        steps = ndimage.distance_transform_cdt(grid == 0, "taxicab")
        return Example(grid, np.array([1, 2, 3], np.uint8)[steps % 3])

    test = pair(24, 2, 3)
    puzzle = Puzzle("rings", (pair(8, 1, 2), pair(9, 6, 3), pair(7, 5, 5)), (test.input,))
    assert np.array_equal(solve(puzzle).attempts[0][0], test.output)


def test_with_no_fit_the_best_miss_does_most_of_the_work():
    puzzle, answer = task_for(outline_the_smallest)
    random = np.random.default_rng(0)
    for _, output in puzzle.examples:
        output[-1, random.choice(16, 3, replace=False)] = random.integers(1, 10, 3)
    assert np.array_equal(solve(puzzle).attempts[0][0], answer)


def test_strong_evidence_stops_it_early_and_noise_never_makes_it_sure():
    result = solve(task_for(crop_the_largest)[0])
    assert (result.sure, result.stop_reason) == (True, StopReason.FIT)
    result = solve(NOISE)
    assert (result.sure, result.stop_reason) == (False, StopReason.EFFORT)


def test_examples_beyond_those_searched_still_count():
    """The first twelve are symmetric, so they cannot tell a half turn from a mirror."""
    random = np.random.default_rng(0)
    *grids, test = random.integers(0, 6, (15, 4, 5), np.uint8)
    grids[:12] = [np.vstack([grid, grid[::-1]]) for grid in grids[:12]]
    examples = tuple(Example(grid, np.rot90(grid, 2).copy()) for grid in grids)
    result = solve(Puzzle("many", examples, (test,)))
    assert np.array_equal(result.attempts[0][0], np.rot90(test, 2))
    assert result.fits


def test_a_component_that_is_switched_off_is_missed():
    puzzle, _ = task_for(crop_the_largest)
    assert not solve(puzzle, without=["canvases"], effort=0.05).fits


def test_a_search_that_the_clock_stopped_repeats_from_its_work():
    timed = search(NOISE.examples, NOISE.test_inputs, 100 * WORK_PER_EFFORT, seconds=0.03)
    again = search(NOISE.examples, NOISE.test_inputs, timed.work - 1)
    assert timed.cut_short
    assert again.nodes == timed.nodes
    assert [a.program for a in again.answers] == [a.program for a in timed.answers]


def test_any_small_task_gives_valid_programs():
    random = np.random.default_rng(0)
    for _ in range(60):
        colors, count = random.integers(1, 11), random.integers(1, 4)
        sides = random.choice([1, 1, 2, 3, 6, 30], (2 * count + 1, 2))
        if random.random() < 0.5:
            sides[:] = sides[0]
        *grids, test = (random.integers(0, colors, shape, np.uint8) for shape in sides)
        puzzle = Puzzle("any", tuple(map(Example, grids[::2], grids[1::2])), (test,))
        for program, *_ in search(puzzle.examples, [test], WORK_PER_EFFORT // 25).answers:
            assert max(program.run(test).shape) <= 128


@pytest.mark.parametrize(
    ("inputs", "outputs", "tests", "message"),
    [
        ([], [], [[[1]]], "needs examples"),
        ([[[1]]], [], [[[1]]], "needs examples"),
        ([[[1]]], [[[1]]], [[[1] * 129]], "128 by 128"),
        ([[[10]]], [[[1]]], [[[1]]], "inputs"),
    ],
)
def test_a_bad_task_is_refused(inputs, outputs, tests, message):
    with pytest.raises(ValueError, match=message):
        _core.search(inputs, outputs, tests, [], 1, 1, set())
