"""Marks attempts against answers, and totals the marks in the three ways that are in use."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arcfast import kernels
from arcfast.errors import InputError
from arcfast.tasks.grids import Answers, Example, Grid, same_grid
from arcfast.tasks.submission import Attempts

_MOST_NAMED = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scores:
    marks: Mapping[str, Sequence[bool]]
    """For each task, whether each of its known answers was found."""

    @property
    def score(self) -> float:
        """The mean of per-task fractions, as ARC Prize scores."""
        return math.fsum(sum(task) / len(task) for task in self.marks.values()) / self.task_count

    @property
    def outputs(self) -> float:
        return self.right_outputs / self.output_count

    @property
    def tasks(self) -> float:
        return self.right_tasks / self.task_count

    @property
    def right_outputs(self) -> int:
        return sum(map(sum, self.marks.values()))

    @property
    def output_count(self) -> int:
        return sum(map(len, self.marks.values()))

    @property
    def right_tasks(self) -> int:
        return sum(map(all, self.marks.values()))

    @property
    def task_count(self) -> int:
        return len(self.marks)


def is_right(attempts: Sequence[Grid], answer: Grid) -> bool:
    """Whether either attempt at one test input equals its answer."""
    return any(same_grid(attempt, answer) for attempt in attempts)


def mark_attempts(attempts: Attempts, answers: Answers) -> list[bool]:
    """One mark for each known answer; a test input without attempts is wrong."""
    return [
        index < len(attempts) and is_right(attempts[index], answer)
        for index, answer in enumerate(answers)
        if answer is not None
    ]


def cell_accuracy(grid: Grid | None, wanted: Grid) -> float:
    """The share of cells that are right; 0 for no grid, or for one of the wrong size."""
    if grid is None or grid.shape != wanted.shape:
        return 0.0
    return kernels.fitness_parts(grid, wanted)[2]


def copying_accuracy(examples: Sequence[Example]) -> float:
    """The mean accuracy of a program that returns its input: the level to judge others from."""
    return sum(cell_accuracy(given, wanted) for given, wanted in examples) / len(examples)


def score_submission(submission: Mapping[str, Attempts], truth: Mapping[str, Answers]) -> Scores:
    """Scores against every answer in `truth`, and warns of whatever does not line up."""
    marks = {name: mark_attempts(submission.get(name, ()), truth[name]) for name in truth}
    if not any(marks.values()):
        raise InputError("the truth has no test answers; give a solutions file or tasks with them")
    warn_of("missing from the submission, scored zero", [n for n in truth if n not in submission])
    warn_of("not in the truth, ignored", [name for name in submission if name not in truth])
    warn_of(
        "with another number of test inputs than the truth",
        [
            name
            for name in truth
            if name in submission and len(submission[name]) != len(truth[name])
        ],
    )
    warn_of(
        "with test inputs that the truth has no answer for, which are left out",
        [name for name in truth if len(marks[name]) < len(truth[name])],
    )
    return Scores({name: task for name, task in marks.items() if task})


def warn_of(problem: str, task_ids: Sequence[str]) -> None:
    if task_ids:
        named = ", ".join(map(repr, task_ids[:_MOST_NAMED])) + ", ..." * (
            len(task_ids) > _MOST_NAMED
        )
        log.warning("%d task%s %s: %s", len(task_ids), "s" * (len(task_ids) > 1), problem, named)
