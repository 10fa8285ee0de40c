"""The data behind the report's first page."""

import time
from collections.abc import Mapping

from arcfast.report.html.task_page import MOST_CANDIDATES
from arcfast.report.totals import totals_of
from arcfast.report.verdicts import NEAR_ACCURACY, Verdict, describe_result, verdict_of
from arcfast.report.words import counted
from arcfast.runs.storage.records import CandidateRow
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import Command, RunView
from arcfast.solver import StopReason, load_settings
from arcfast.solver.budget import limits_of
from arcfast.tasks.grids import same_grid
from arcfast.tasks.picture import DARK_COLORS, PALETTE

_LONGEST_DESCRIPTION = 2000
_LONGEST_SOURCES = 60
_LIMITS = {
    StopReason.TIME: "{:g} s",
    StopReason.CALLS: "{:,} calls",
    StopReason.EFFORT: "search effort {:g}",
    StopReason.EVALUATIONS: "{:,} evaluations",
}


def run_entry(run: RunView, views: list[TaskView]) -> dict[str, object]:
    command = run.latest_command()
    settings = command.settings
    sources = ", ".join(_without_ids(source) for source in command.sources)
    facts = [
        sources if len(sources) <= _LONGEST_SOURCES else f"{sources[:_LONGEST_SOURCES]}…",
        f"strategy {settings['strategy']}",
        settings["model"] or "no model",
        f"seed {settings['seed']}",
        *_budget(command),
    ]
    return {
        "name": run.folder.resolve().name,
        "facts": [fact for fact in facts if fact],
        "figures": _figures(run, views),
        "verdicts": list(Verdict),
        "palette": PALETTE,
        "darkColors": DARK_COLORS,
        "nearAccuracy": NEAR_ACCURACY,
        "mostCandidates": MOST_CANDIDATES,
        "version": command.version,
        "built": time.time(),
    }


def task_entry(view: TaskView, rows: Mapping[int, CandidateRow]) -> dict[str, object]:
    """One line of the task list. Without `rows`, a program counts as found when the task ended."""

    def found_at(number: int | None) -> float:
        row = None if number is None else rows.get(number)
        return round(row.seconds if row else view.seconds, 4)

    outcomes = zip(view.attempts, view.authors, view.task.answers, strict=False)
    right_at = [
        found_at(author)
        for attempts, authors, answer in outcomes
        for attempt, author in zip(attempts, authors, strict=True)
        if same_grid(attempt, answer)
    ]
    first_fit = min((r.id for r in rows.values() if r.fits), key=found_at, default=None)
    return {
        "id": view.task.id,
        "verdict": verdict_of(view),
        "description": describe_result(view)[:_LONGEST_DESCRIPTION],
        "answers": sum(answer is not None for answer in view.task.answers),
        "rightAt": right_at,
        "fitAt": found_at(first_fit) if view.fits else None,
        "accuracy": round(view.accuracy, 5),
        "seconds": round(view.seconds, 4),
        "evaluations": view.evaluations,
        "calls": view.spend.calls,
        "dollars": view.spend.dollars,
    }


def _budget(command: Command) -> list[str]:
    """Format 1 also stored limits that did not apply, so the solver is asked which do."""
    settings, limits = command.settings, command.limits
    applying = limits_of(
        load_settings(
            strategy=settings["strategy"],
            model=settings["model"],
            ensemble={"members": settings["ensemble"]["members"]},
            time=limits.get(StopReason.TIME),
            max_calls=limits.get(StopReason.CALLS),
        )
    )
    return [
        f"{wording.format(limits[reason])} a task"
        for reason, wording in _LIMITS.items()
        if limits.get(reason) and applying[reason] is not None
    ]


def _without_ids(source: str) -> str:
    name, _, ids = source.rpartition(":")
    return name if name and "," in ids else source


def _figures(run: RunView, views: list[TaskView]) -> list[tuple[str, str, str]]:
    """Each has a label, a value and a note."""
    totals, fitting = totals_of(run, views), sum(view.fits for view in views)
    return [
        ("Score", "-" if totals.score is None else f"{totals.score:.1%}", totals.right),
        ("Fit the examples", f"{fitting:,}", f"of {counted(len(views), 'task')}"),
        ("Time", totals.wall, totals.cpu),
        ("Spend", totals.spend, totals.usage or "no model calls"),
    ]
