"""Sets runs and submissions side by side on the tasks that they share."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from arcfast.errors import InputError
from arcfast.runs.status import is_finished
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView, is_run
from arcfast.tasks import Answers, Attempts, load_answers, load_submission
from arcfast.tasks.scoring import mark_attempts, warn_of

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
    strategy: str | None  # None for a bare submission, whose only total is "right"
    model: str | None
    score: float | None  # None where no answer is known
    difference: Difference | None  # None for the baseline too
    totals: dict[str, float]


class Comparison(NamedTuple):
    shared_tasks: int
    scored_tasks: int
    other_tasks: int  # those that some run lacks, or has with other grids
    sides: list[Side]


class _Source(NamedTuple):
    path: Path
    attempts: Mapping[str, Attempts]
    command: dict[str, Any]  # a run's settings and limits; empty for a bare submission
    views: Mapping[str, TaskView]


def compare_runs(
    paths: Sequence[Path], pool_seeds: bool = False, truth: str | None = None
) -> Comparison:
    """The first is the baseline. A task without a result scores zero.

    The answers come from the runs, or from the tasks that `truth` names.
    """
    sources = list(map(_read, paths))
    answers = _shared_answers(sources, truth)
    groups: dict[object, list[_Source]] = defaultdict(list)
    for index, source in enumerate(sources):
        unseeded = json.dumps(source.command | {"seed": None}, sort_keys=True)
        groups[unseeded if pool_seeds and source.command else index].append(source)
        missing = [task_id for task_id in answers if task_id not in source.attempts]
        warn_of(f"missing from {source.path}, scored zero", missing)
    first, *others = groups.values()
    baseline = _task_scores(first, answers)
    sides = [_side(first, answers, {}), *(_side(group, answers, baseline) for group in others)]
    left_out = {task_id for source in sources for task_id in source.attempts} - answers.keys()
    return Comparison(len(answers), len(baseline), len(left_out), sides)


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


def _read(path: Path) -> _Source:
    if not is_run(path):
        return _Source(path, load_submission(path), {}, {})
    with RunView(path) as run:
        command = run.latest_command()
        views = {view.task.id: view for view in run.tasks()}
    attempts = {task_id: view.attempts for task_id, view in views.items()}
    return _Source(path, attempts, command.settings | command.limits, views)


def _shared_answers(sources: Sequence[_Source], truth: str | None) -> dict[str, Answers]:
    """For the tasks that every run has; with no run, for all of the truth."""
    given = load_answers(truth) if truth else {}
    runs = [source.views for source in sources if source.command]
    if not runs and not truth:
        raise InputError("submissions hold no answers; name the tasks with --truth")
    answers = {} if runs else given
    for task_id in runs[0] if runs else ():
        copies = [views[task_id].task for views in runs if task_id in views]
        if len(copies) == len(runs) and len({t.puzzle.content_hash() for t in copies}) == 1:
            known = [given.get(task_id, ()), *(task.answers for task in copies)]
            answers[task_id] = max(known, key=lambda each: sum(a is not None for a in each))
    if not answers:
        raise InputError(f"no task is in all of {', '.join(str(s.path) for s in sources)}")
    return answers


def _marks(source: _Source, task_id: str, answers: Mapping[str, Answers]) -> list[bool]:
    return mark_attempts(source.attempts.get(task_id, ()), answers[task_id])


def _task_scores(group: Sequence[_Source], answers: Mapping[str, Answers]) -> dict[str, float]:
    """Each scored task's share of right outputs, over all the group's runs."""
    return {
        task_id: fmean(marks)
        for task_id in answers
        if (marks := [mark for source in group for mark in _marks(source, task_id, answers)])
    }


def _side(
    group: Sequence[_Source], answers: Mapping[str, Answers], baseline: dict[str, float]
) -> Side:
    scores = _task_scores(group, answers)
    figures = [
        _figures(_marks(source, task_id, answers), source.views.get(task_id))
        for source in group
        for task_id in answers
    ]
    return Side(
        folders=[str(source.path) for source in group],
        strategy=group[0].command.get("strategy"),
        model=group[0].command.get("model"),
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


def _figures(marks: Sequence[bool], view: TaskView | None) -> dict[str, float]:
    right = bool(marks) and all(marks)
    if view is None:
        return {"right": right}
    return {
        "right": right,
        "fit": view.fits,
        "unfinished": not is_finished(view.stop_reason),
        "evaluations": view.evaluations,
        "cpu_seconds": view.cpu_seconds,
        **view.spend._asdict(),
    }
