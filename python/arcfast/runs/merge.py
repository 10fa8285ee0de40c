"""Combines runs and other solvers' submissions into one submission.

Each source gives each of its grids a chance of being right. A grid's support is the chance that
at least one of its sources is right, so agreement adds up, and the two best supported are kept.
"""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from arcfast.errors import InputError
from arcfast.runs.view import RunView, TaskView, is_run
from arcfast.tasks import Attempts, Grid, load_submission
from arcfast.tasks.grids import same_grid
from arcfast.tasks.submission import PLACEHOLDERS

# A submission has no probabilities. These are a policy, and not fitted: its first attempt yields
# only to strong evidence, and its second to any prediction that has a real chance.
FIRST_ATTEMPT, SECOND_ATTEMPT = 0.8, 0.1
# Stand-ins for the attempts of a run from before probabilities were stored.
_OLD_SURE, _OLD_FIT, _OLD_MISS = (0.9, 0.05), (0.5, 0.05), (0.02, 0.01)

log = logging.getLogger(__name__)


class _Offer(NamedTuple):
    grid: Grid
    chance: float
    witness: object  # offers with one witness are one piece of evidence


_Offers = list[list[_Offer]]  # for each test input


def merge(sources: Sequence[str]) -> dict[str, Attempts]:
    """Two different attempts for each test input of any source. The earlier source wins a tie."""
    offers: dict[str, _Offers] = {}
    grids: dict[str, tuple[str, str]] = {}
    for source in sources:
        found = _run_offers(source, grids) if is_run(source) else _submission_offers(source)
        for task_id, tests in found:
            known = offers.get(task_id, [])
            if known and tests and len(known) != len(tests):
                log.warning(
                    "%s: task %r has %d tests here, and %d before",
                    source,
                    task_id,
                    len(tests),
                    len(known),
                )
            offers[task_id] = [[*old, *new] for old, new in zip_longest(known, tests, fillvalue=())]
    return {task_id: list(map(_best_two, offers[task_id])) for task_id in sorted(offers)}


def _run_offers(folder: str, grids: dict[str, tuple[str, str]]) -> Iterator[tuple[str, _Offers]]:
    """`grids` has, for each id so far, the hash of its grids and the run that it came from."""
    with RunView(folder) as run:
        views = run.tasks()
    for view in views:
        task_id, content = view.task.id, view.task.puzzle.content_hash()
        known, first = grids.setdefault(task_id, (content, folder))
        if known != content:
            raise InputError(f"{folder}: task {task_id!r} has other grids than in {first}")
        yield task_id, _predicted(view) or [[] for _ in view.task.test_inputs]


def _predicted(view: TaskView) -> _Offers:
    """A program is its own witness, since every run of the search finds the same ones."""
    if view.predictions:
        return [
            [_Offer(one.grid, one.probability, one.source or object()) for one in ranked]
            for ranked in view.predictions
        ]
    chances = _OLD_SURE if view.sure else _OLD_FIT if view.fits else _OLD_MISS
    return [
        [_Offer(grid, chance, view.programs) for grid, chance in zip(pair, chances, strict=True)]
        for pair in view.attempts
    ]


def _submission_offers(name: str) -> Iterator[tuple[str, _Offers]]:
    for task_id, attempts in load_submission(name).items():
        yield task_id, [_attempted(pair, name) for pair in attempts]


def _attempted(pair: Sequence[Grid], name: str) -> list[_Offer]:
    # Notebooks fill the tasks that they did not reach with Kaggle's sample: one black grid, twice.
    filler = len(pair) == 2 and same_grid(*pair) and pair[0].size <= 4 and not pair[0].any()
    chances = (0.0, 0.0) if filler else (FIRST_ATTEMPT, SECOND_ATTEMPT)
    return [_Offer(grid, chance, name) for grid, chance in zip(pair, chances, strict=False)]


def _best_two(offers: Sequence[_Offer]) -> list[Grid]:
    grids: dict[object, Grid] = {}
    chances: dict[object, dict[object, float]] = {}
    for grid, chance, witness in chain(offers, (_Offer(grid, 0.0, None) for grid in PLACEHOLDERS)):
        grids.setdefault(key := (grid.shape, grid.tobytes()), grid)
        witnesses = chances.setdefault(key, {})
        witnesses[witness] = max(chance, witnesses.get(witness, 0.0))
    ranked = sorted(grids, key=lambda key: math.prod(1 - p for p in chances[key].values()))
    return [grids[key] for key in ranked[:2]]
