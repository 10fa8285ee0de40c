"""Each larger mechanism, on a made-up task that needs it."""

import numpy as np
import pytest
from arcfast import programs
from arcfast.search import WORK_PER_EFFORT, search
from arcfast.solver import load_settings, solve_task
from arcfast.tasks import Example, Puzzle
from scipy import ndimage

EXAMPLES, TESTS = 4, 2
CORNERS = [(1, 1), (1, 9), (9, 2), (10, 10)]


def settle_each_patch(random):
    """Specks fall to the floor of their own patch, which has its own colours."""
    before, after = np.zeros((2, 17, 17), np.uint8)
    for top, left in CORNERS:
        colors, specks = 1 + random.permutation(9)[:2], random.permutation(25).reshape(5, 5) < 7
        before[top : top + 5, left : left + 5] = colors[specks.astype(int)]
        after[top : top + 5, left : left + 5] = colors[np.sort(specks, axis=0).astype(int)]
    return before, after


def grow_where_two_sides_touch(random):
    before = np.where(random.random((12, 12)) < 0.17, 3, 0).astype(np.uint8)
    before[random.random(before.shape) < 0.1] = 5
    after, cross = before.copy(), ndimage.generate_binary_structure(2, 1).astype(int)
    for _ in range(before.size):
        beside = ndimage.convolve((after == 3).astype(int), cross, mode="constant")
        after[(after == 0) & (beside > 1)] = 3
    return before, after


def drop_pieces_into_their_holes(random):
    shapes = [[[1, 1], [1, 0]], [[1, 1, 1], [0, 1, 0]], [[1, 1], [1, 1]], [[1, 1, 1]]]
    before, after = np.zeros((2, 12, 17), np.uint8)
    before[:6] = after[:6] = 5
    columns = zip(random.permutation(4) * 4, random.permutation(4) * 4, strict=True)
    for shape, (hole, piece) in list(zip(map(np.array, shapes), columns, strict=True))[:3]:
        color, turned = random.choice([1, 2, 3, 4]), np.rot90(shape, random.integers(4))
        rows, cols = np.nonzero(shape)
        before[2 + rows, 1 + hole + cols], after[2 + rows, 1 + hole + cols] = 0, color
        rows, cols = np.nonzero(turned)
        before[8 + rows, 1 + piece + cols] = color
    return before, after


def stripe_by_a_key(random):
    key = random.choice([1, 2, 3, 4, 6, 7], random.integers(2, 5), replace=False)
    before = np.zeros((random.integers(9, 13), random.integers(9, 13)), np.uint8)
    before[0, : len(key)] = key
    return before, key[np.indices(before.shape).sum(axis=0) % len(key)].astype(np.uint8)


def stack_by_size(random):
    before, after = np.zeros((2, 16, 18), np.uint8)
    sides, colors, left = np.sort(random.choice(5, 3, replace=False) + 1), [1, 2, 3], 0
    for side, color, corner in zip(sides, colors, random.permutation(CORNERS), strict=False):
        color += random.integers(6)
        before[corner[0] : corner[0] + side, corner[1] : corner[1] + side] = color
        after[-side:, left : left + side] = color
        left += side
    return before, after


def made(rule):
    random = np.random.default_rng(0)
    pairs = [rule(random) for _ in range(EXAMPLES + TESTS)]
    return pairs[:EXAMPLES], *zip(*pairs[EXAMPLES:], strict=True)


def is_right(grids, answers):
    return all(map(np.array_equal, grids, answers))


@pytest.mark.parametrize(
    ("rule", "operation"),
    [
        (settle_each_patch, "apply_each"),
        (grow_where_two_sides_touch, "until_stable"),
        (drop_pieces_into_their_holes, "dock"),
        (stripe_by_a_key, "color_by"),
        (stack_by_size, "arrange"),
    ],
)
def test_the_best_program_uses_it_and_runs_as_printed(rule, operation):
    examples, tests, answers = made(rule)
    best = search(examples, tests, 2 * WORK_PER_EFFORT).answers[0]
    assert is_right(best.grids[EXAMPLES:], answers)
    assert f"{operation}(" in best.source
    printed = {}
    exec(best.source, printed)
    assert is_right(map(printed["transform"], tests), answers)
    assert programs.parse(best.source) == best.program


def turn_then_mark(random):
    before = np.where(random.random((7, 11)) < 0.15, 4, 0).astype(np.uint8)
    after = np.rot90(before).copy()
    after[ndimage.binary_dilation(after) & (after == 0)] = 1
    return before, after


def test_a_first_step_is_finished_as_one_native_program():
    examples, tests, answers = made(turn_then_mark)
    first = programs.parse('turn(grid, "left")')
    found = search(examples, tests, WORK_PER_EFFORT // 50, first_step=first)
    assert is_right(map(found.answers[0].program.run, tests), answers)
    assert 'turn(grid, "left")' in found.answers[0].source
    assert found.components.keys() <= {"starts", "edits", "ranking", "chaining", "views", "facts"}


def test_a_first_step_that_fails_leaves_only_the_input():
    examples, tests, _ = made(turn_then_mark)
    first = programs.parse("crop_to(grid, grid == 9)")
    found = search(examples, tests, WORK_PER_EFFORT // 50, first_step=first)
    assert [answer.program for answer in found.answers] == [programs.Program()]


def test_the_swarm_solves_with_the_search_what_it_does_not_alone():
    examples, tests, answers = made(drop_pieces_into_their_holes)
    puzzle = Puzzle("holes", [Example(*pair) for pair in examples], tests)

    def solve(finish):
        swarm = {"finish": finish, "iterations": 1}
        return solve_task(puzzle, load_settings(strategy="swarm", swarm=swarm))

    assert not solve(0).fits
    finished = solve(0.1)
    assert is_right((first for first, _ in finished.attempts), answers)
    assert finished.candidates[finished.chosen[0]].origin == "search"
