"""Sets runs side by side on the tasks that they share."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from arcfast.errors import InputError
from arcfast.report.standing import CUT_SHORT, latest_command
from arcfast.runs.view import RunView, TaskView, scores_of

CONFIDENCE = 0.95


class Difference(NamedTuple):
    """A score less the baseline's, with its interval and the tasks that make it."""

    score: float
    low: float
    high: float
    won: list[str]
    lost: list[str]


@dataclass(frozen=True)
class Side:
    """One run's figures on the shared tasks, or their mean over several seeds."""

    folders: list[str]
    strategy: str
    model: str | None
    score: float | None  # None where no answer is known
    difference: Difference | None  # None for the baseline too
    totals: dict[str, float]


class Comparison(NamedTuple):
    shared_tasks: int
    scored_tasks: int
    other_tasks: int  # those that some run lacks, or has with other grids
    sides: list[Side]


class _Run(NamedTuple):
    folder: Path
    command: dict[str, Any]  # the settings and limits
    tasks: dict[str, TaskView]


def compare_runs(folders: Sequence[Path], pool_seeds: bool = False) -> Comparison:
    """The first run is the baseline. A task without a result scores zero."""
    runs = list(map(_read, folders))
    shared = _on_shared_tasks(runs)
    groups: dict[object, list[_Run]] = defaultdict(list)
    for index, run in enumerate(shared):
        unseeded = json.dumps(run.command | {"seed": None}, sort_keys=True)
        groups[unseeded if pool_seeds else index].append(run)
    first, *others = groups.values()
    baseline = _task_scores(first)
    sides = [_side(first, {}), *(_side(group, baseline) for group in others)]
    everything = {task_id for run in runs for task_id in run.tasks}
    count = len(shared[0].tasks)
    return Comparison(count, len(baseline), len(everything) - count, sides)


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Agresti and Min's interval for the mean of paired differences between -1 and 1.

    It adds half a win, half a loss and one tie to the data. Runs mostly differ on a few tasks,
    and there the plain normal and bootstrap intervals are too narrow, down to no width at all.
    """
    count = len(differences) + 2
    mean = math.fsum(differences) / count
    variance = (math.fsum(d * d for d in differences) + 1) / count - mean**2
    margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * math.sqrt(variance / count)
    return max(-1.0, mean - margin), min(1.0, mean + margin)


def _read(folder: Path) -> _Run:
    with RunView(folder) as run:
        command = latest_command(run)
        tasks = {view.task.id: view for view in run.tasks()}
    return _Run(folder, command.settings | command.limits, tasks)


def _on_shared_tasks(runs: Sequence[_Run]) -> list[_Run]:
    """Each run on the tasks that all have, marked against one set of answers."""
    tasks = {}
    for task_id in runs[0].tasks:
        copies = [run.tasks[task_id].task for run in runs if task_id in run.tasks]
        if len(copies) == len(runs) and len({t.puzzle.content_hash() for t in copies}) == 1:
            tasks[task_id] = max(copies, key=lambda t: sum(a is not None for a in t.answers))
    if not tasks:
        raise InputError(f"no task is in all of {', '.join(str(run.folder) for run in runs)}")
    return [
        run._replace(tasks={key: replace(run.tasks[key], task=t) for key, t in tasks.items()})
        for run in runs
    ]


def _task_scores(group: Sequence[_Run]) -> dict[str, float]:
    """Each scored task's share of right outputs, over all the group's runs."""
    marks: dict[str, list[bool]] = defaultdict(list)
    for run in group:
        if scores := scores_of(list(run.tasks.values())):
            for task_id, task_marks in scores.marks.items():
                marks[task_id] += task_marks
    return {task_id: fmean(task_marks) for task_id, task_marks in marks.items()}


def _side(group: Sequence[_Run], baseline: dict[str, float]) -> Side:
    scores = _task_scores(group)
    figures = [_figures(view) for run in group for view in run.tasks.values()]
    return Side(
        folders=[str(run.folder) for run in group],
        strategy=group[0].command["strategy"],
        model=group[0].command["model"],
        score=fmean(scores.values()) if scores else None,
        difference=_difference(scores, baseline) if baseline else None,
        totals={name: math.fsum(f[name] for f in figures) / len(group) for name in figures[0]},
    )


def _difference(scores: dict[str, float], baseline: dict[str, float]) -> Difference:
    gains = {task_id: scores[task_id] - baseline[task_id] for task_id in baseline}
    return Difference(
        fmean(gains.values()),
        *paired_interval(list(gains.values())),
        won=[task_id for task_id, gain in gains.items() if gain > 0],
        lost=[task_id for task_id, gain in gains.items() if gain < 0],
    )


def _figures(view: TaskView) -> dict[str, float]:
    marks = view.marks
    return {
        "right": bool(marks) and all(marks),
        "fit": view.fits,
        "unfinished": view.stop_reason is None or view.stop_reason in CUT_SHORT,
        "evaluations": view.evaluations,
        "cpu_seconds": view.cpu_seconds,
        **view.spend._asdict(),
    }
