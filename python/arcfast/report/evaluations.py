"""The lines that `arcfast eval` prints, each as soon as its results are in."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from arcfast.report.words import counted, one_line
from arcfast.runs.evaluation import Evaluation
from arcfast.text import short_time

_TASKS_NAMED = 3


@dataclass
class _Totals:
    count: int = 0
    errors: int = 0
    answered: int = 0
    right: int = 0
    fitness: float = 0.0
    seconds: float = 0.0
    fitting: list[str] = field(default_factory=list)
    first_error: str = ""

    def add(self, evaluation: Evaluation) -> None:
        self.count += 1
        self.answered += evaluation.right is not None
        self.right += bool(evaluation.right)
        self.fitness += evaluation.fitness
        self.seconds += evaluation.seconds
        if evaluation.fits:
            self.fitting.append(evaluation.task)
        if evaluation.error:
            self.errors += 1
            self.first_error = self.first_error or f"{evaluation.task}, {evaluation.error}"

    def remark(self) -> str:
        more = " ..." * (len(self.fitting) > _TASKS_NAMED)
        fits = f"fits {' '.join(self.fitting[:_TASKS_NAMED])}{more}" if self.fitting else ""
        return "; ".join(filter(None, (fits, self.first_error)))


def json_lines(evaluations: Iterable[Evaluation], names: Sequence[str]) -> Iterator[str]:
    for evaluation in evaluations:
        yield json.dumps(evaluation._asdict() | {"program": names[evaluation.program]})


def table_lines(
    evaluations: Iterable[Evaluation], names: Sequence[str], task_ids: Sequence[str]
) -> Iterator[str]:
    """A row for each program or, given only one, for each task; then the totals."""
    by_task = len(names) == 1
    width = max(len("program"), *map(len, task_ids if by_task else names))
    yield f"{'task' if by_task else 'program':{width}}  fits  right  errors  fitness      time"
    fits = right = errors = answered = 0
    for key, group in groupby(evaluations, attrgetter("task" if by_task else "program")):
        row = _Totals()
        for evaluation in group:
            row.add(evaluation)
        name, remark = (key, evaluation.error or "") if by_task else (names[key], row.remark())
        yield one_line(
            f"{name:{width}} {len(row.fitting):5} {row.right if row.answered else '-':>6}"
            f" {row.errors:7} {row.fitness / row.count:8.3f} {short_time(row.seconds):>9}  {remark}"
        ).rstrip()
        fits += len(row.fitting)
        right += row.right
        errors += row.errors
        answered += row.answered
    yield (
        f"{counted(len(names), 'program')} on {counted(len(task_ids), 'task')}: {fits:,} fit, "
        f"{f'{right:,} right' if answered else 'no test answers known'}, {errors:,} with errors"
    )
