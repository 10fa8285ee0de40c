"""The lines that `arcfast eval` prints, each as soon as its results are in."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import indent

from arcfast.report.terminal.drawing import draw
from arcfast.report.words import counted, one_line
from arcfast.runs.evaluation import Evaluation, place_name
from arcfast.tasks import Task
from arcfast.tasks.picture import Panel, Row
from arcfast.text import printable, short_time

_TASKS_NAMED = 3  # of those that a program fits


@dataclass
class _Totals:
    count: int = 0
    errors: int = 0
    answered: int = 0
    right: int = 0
    fitness: float = 0.0
    reward: float = 0.0
    seconds: float = 0.0
    fitting: list[str] = field(default_factory=list)
    first_error: str = ""

    def add(self, evaluation: Evaluation) -> None:
        self.count += 1
        self.answered += evaluation.right is not None
        self.right += bool(evaluation.right)
        self.fitness += evaluation.fitness
        self.reward += evaluation.reward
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


def json_lines(
    evaluations: Iterable[Evaluation], names: Sequence[str], show: bool
) -> Iterator[str]:
    for evaluation in evaluations:
        yield json.dumps(evaluation.to_dict(whole=show) | {"program": names[evaluation.program]})


def table_lines(
    evaluations: Iterable[Evaluation], names: Sequence[str], tasks: Sequence[Task], show: bool
) -> Iterator[str]:
    """A row for each program or, given only one, for each task; then the totals.

    With `show`, each row is followed by its failures and what was printed.
    """
    by_task, task_ids = len(names) == 1, [task.id for task in tasks]
    width = max(len("program"), *map(len, task_ids if by_task else names))
    heading = "task" if by_task else "program"
    yield f"{heading:{width}}  fits  right  errors  fitness  reward      time"
    fits = right = errors = answered = 0
    size = 1 if by_task else len(tasks)
    for key, group in groupby(enumerate(evaluations), lambda pair: pair[0] // size):
        row = _Totals()
        details: list[str] = []
        for place, evaluation in group:
            row.add(evaluation)
            if show:
                details += _details(evaluation, tasks[place % len(tasks)])
        name = evaluation.task if by_task else names[key]
        remark = (evaluation.error or "") if by_task else row.remark()
        yield one_line(
            f"{name:{width}} {len(row.fitting):5} {row.right if row.answered else '-':>6}"
            f" {row.errors:7} {row.fitness / row.count:8.3f} {row.reward / row.count:7.3f}"
            f" {short_time(row.seconds):>9}  {remark}"
        ).rstrip()
        yield from details
        fits += len(row.fitting)
        right += row.right
        errors += row.errors
        answered += row.answered
    yield (
        f"{counted(len(names), 'program')} on {counted(len(task_ids), 'task')}: {fits:,} fit, "
        f"{f'{right:,} right' if answered else 'no test answers known'}, {errors:,} with errors"
    )


def _details(evaluation: Evaluation, task: Task) -> Iterator[str]:
    pairs = [*task.examples, *zip(task.test_inputs, task.answers, strict=True)]
    results = [*evaluation.examples, *evaluation.tests]
    for index, (result, (given, wanted)) in enumerate(zip(results, pairs, strict=True)):
        title = one_line(f"{task.id}, {place_name(index, len(task.examples))}")
        if result.printed:
            yield f"{title} printed:\n{indent(printable(result.printed.rstrip()), '  ')}"
        if result.error or result.right is False:
            panels = [Panel("input", given)]
            if wanted is not None:
                panels.append(Panel("expected", wanted))
            if result.grid is not None:
                panels.append(Panel("got", result.grid, wanted))
            yield draw([Row(f"{title}: {one_line(result.error or 'wrong')}", panels)])
