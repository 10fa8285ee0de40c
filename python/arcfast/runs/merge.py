"""Combines runs and other solvers' submissions into one submission.

Each source votes for its grids, each with a probability. A grid's support is the probability that
at least one of its sources is right, so agreement adds up, and the two best supported are kept.
"""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from arcfast.errors import InputError
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView, is_run
from arcfast.tasks import Attempts, Grid, load_submission
from arcfast.tasks.grids import same_grid
from arcfast.tasks.submission import PLACEHOLDERS

# A submission has no probabilities. These are a policy, and not fitted: its first attempt yields
# only to strong evidence, and its second to any prediction that is at all likely.
FIRST_ATTEMPT, SECOND_ATTEMPT = 0.8, 0.1
# A run of format 1 has none either. These stand in for those of its two attempts.
_FORMAT_1_SURE, _FORMAT_1_FIT, _FORMAT_1_MISS = (0.9, 0.05), (0.5, 0.05), (0.02, 0.01)
_FILLER_CELLS = 4  # the grids of Kaggle's sample submission are 2x2

log = logging.getLogger(__name__)


class _Vote(NamedTuple):
    grid: Grid
    probability: float
    voter: object  # a program or a submission; it counts once for a grid


_Votes = list[list[_Vote]]  # for each test input


def merge(sources: Sequence[str]) -> dict[str, Attempts]:
    """Two different attempts for each test input of any source. The earlier source wins a tie."""
    votes: dict[str, _Votes] = {}
    grids: dict[str, tuple[str, str]] = {}
    for source in sources:
        found = _votes_of_run(source, grids) if is_run(source) else _votes_of_submission(source)
        for task_id, tests in found:
            known = votes.get(task_id, [])
            if known and tests and len(known) != len(tests):
                log.warning(
                    "%s: task %r has %d tests here, and %d before",
                    source,
                    task_id,
                    len(tests),
                    len(known),
                )
            votes[task_id] = [[*old, *new] for old, new in zip_longest(known, tests, fillvalue=())]
    return {task_id: list(map(_best_two, votes[task_id])) for task_id in sorted(votes)}


def _votes_of_run(folder: str, grids: dict[str, tuple[str, str]]) -> Iterator[tuple[str, _Votes]]:
    """`grids` has, for each id so far, the hash of its grids and the run that it came from."""
    with RunView(folder) as run:
        views = run.tasks()
    for view in views:
        task_id, content = view.task.id, view.task.puzzle.content_hash()
        known, first = grids.setdefault(task_id, (content, folder))
        if known != content:
            raise InputError(f"{folder}: task {task_id!r} has other grids than in {first}")
        yield task_id, _votes_of_task(view) or [[] for _ in view.task.test_inputs]


def _votes_of_task(view: TaskView) -> _Votes:
    """The voter is the program and not the run, since every run of the search finds the same."""
    if view.predictions:
        return [
            [_Vote(one.grid, one.probability, one.source or object()) for one in ranked]
            for ranked in view.predictions
        ]
    probabilities = _FORMAT_1_SURE if view.sure else _FORMAT_1_FIT if view.fits else _FORMAT_1_MISS
    return [
        [
            _Vote(grid, probability, view.programs)
            for grid, probability in zip(pair, probabilities, strict=True)
        ]
        for pair in view.attempts
    ]


def _votes_of_submission(name: str) -> Iterator[tuple[str, _Votes]]:
    for task_id, attempts in load_submission(name).items():
        yield task_id, [_votes_of_attempts(pair, name) for pair in attempts]


def _votes_of_attempts(pair: Sequence[Grid], name: str) -> list[_Vote]:
    probabilities = (0.0, 0.0) if _is_filler(pair) else (FIRST_ATTEMPT, SECOND_ATTEMPT)
    return [
        _Vote(grid, probability, name)
        for grid, probability in zip(pair, probabilities, strict=False)
    ]


def _is_filler(pair: Sequence[Grid]) -> bool:
    """Notebooks fill the tasks that they did not reach with one small black grid, twice."""
    repeated = len(pair) == 2 and same_grid(*pair)
    return repeated and pair[0].size <= _FILLER_CELLS and not pair[0].any()


def _best_two(votes: Sequence[_Vote]) -> list[Grid]:
    grids: dict[object, Grid] = {}
    probabilities: dict[object, dict[object, float]] = {}
    for grid, probability, voter in chain(votes, (_Vote(grid, 0.0, None) for grid in PLACEHOLDERS)):
        grids.setdefault(key := (grid.shape, grid.tobytes()), grid)
        voters = probabilities.setdefault(key, {})
        voters[voter] = max(probability, voters.get(voter, 0.0))
    ranked = sorted(grids, key=lambda key: math.prod(1 - p for p in probabilities[key].values()))
    return [grids[key] for key in ranked[:2]]
