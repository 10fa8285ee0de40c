"""Other people's programs as parts of the search's."""

import arcfast
import numpy as np
import pytest
from arcfast.search import WORK_PER_EFFORT, Start, search

# No operation does this, so the search can only use it.
HARD = """\
import numpy as np


def fill(row, n):
    return np.roll(row, n * n)


def transform(grid, row=0):
    if row == len(grid):
        return []
    return [fill(grid[row], row).tolist(), *transform(grid, row + 1)]
"""


def run(source, grid):
    """With nothing defined beforehand, as a file that stands alone is run."""
    names = {}
    exec(source, names)
    return np.array(names["transform"](grid.astype(np.int64)))


def hard(grid):
    return run(HARD, grid).astype(np.uint8)


def grids():
    random = np.random.default_rng(0)
    return [random.choice(4, (7, 9), p=[0.55, 0.15, 0.15, 0.15]).astype(np.uint8) for _ in range(5)]


def search_from(rule, *starts):
    *inputs, test = grids()
    return search([(g, rule(g)) for g in inputs], [test], WORK_PER_EFFORT // 5, starts=starts)


RULES = {
    "as it is": hard,
    "start": lambda grid: np.where(hard(grid) == 2, 8, hard(grid)),
    "turned": lambda grid: hard(grid).T,
    "enlarged": lambda grid: np.tile(hard(grid), (2, 1)),
    "paint": lambda grid: np.where(grid == 0, hard(grid), grid),
    "select": lambda grid: np.where(hard(grid) == 3, 5, grid),
}


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_search_finishes_a_start_and_prints_one_file(rule):
    best = search_from(rule, Start(HARD, list(map(hard, grids())))).answers[0]
    assert best.start == 0
    for grid, native in zip(grids(), best.grids, strict=True):
        assert np.array_equal(native, rule(grid))
        assert np.array_equal(run(best.source, grid), native)


def test_names_that_only_the_sandbox_supplies_are_imported():
    source = "from __future__ import annotations\n" + HARD.replace("import numpy as np", "")
    source = source.replace("np.roll(row, n * n)", "flip(dsl.flip(np.roll([row], n * n)))[0]")
    best = search_from(RULES["start"], Start(source, list(map(hard, grids())))).answers[0]
    assert np.array_equal(run(best.source, grids()[-1]), RULES["start"](grids()[-1]))


def test_a_start_that_fails_changes_nothing():
    failing = Start(HARD, [None] * 5)
    alone, beside = search_from(np.flipud), search_from(np.flipud, failing)
    assert (alone.work, alone.answers[0].program) == (beside.work, beside.answers[0].program)


def test_a_shorter_program_of_its_own_comes_first():
    copy = Start("def transform(grid):\n    return grid[::-1]\n", list(map(np.flipud, grids())))
    assert search_from(np.flipud, copy).answers[0].start is None


def test_a_wrong_constant_in_a_start_is_mended():
    *inputs, test = grids()
    task = {"train": [{"input": g, "output": hard(g)} for g in inputs], "test": [{"input": test}]}
    spoiled = HARD.replace("n * n", "n * n + (n == 3)")
    result = arcfast.solve(task, start=[spoiled], search={"effort": 0.05})
    assert np.array_equal(result.attempts[0][0], hard(test))
    assert result.best.origin == "sweep"
