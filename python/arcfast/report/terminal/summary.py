"""What `solve` prints when it ends."""

import json
from collections import Counter

from arcfast.report.export import result_record
from arcfast.report.terminal.show import answer_text
from arcfast.report.totals import totals_of
from arcfast.report.verdicts import Verdict, verdict_of
from arcfast.report.words import one_line
from arcfast.runs.status import is_finished
from arcfast.runs.storage.folder import PROGRAMS, REPORT
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView, scores_of
from arcfast.tasks.submission import SUBMISSION


def summary_text(run: RunView, views: list[TaskView], only: str | None) -> str:
    """Covers the whole run. `only` is the id of a task to draw first."""
    counts = Counter(map(verdict_of, views))
    lines = {"tasks": ", ".join(f"{counts[v]:,} {v}" for v in Verdict if counts[v])}
    totals = totals_of(run, views)
    if totals.score is not None:
        lines = {"score": f"{totals.score:.2%}: {totals.right}"} | lines
    lines["time"] = f"{totals.wall}, {totals.cpu}"
    if totals.usage:
        lines["spend"] = f"{totals.spend}, {totals.usage}"
    lines |= {label: one_line(path) for label, path in _files(run).items()}
    pictures = [f"{answer_text(view)}\n" for view in views if view.task.id == only]
    return "\n".join([*pictures, *(f"{label:<11} {text}" for label, text in lines.items())])


def summary_json(run: RunView, views: list[TaskView], only: str | None) -> str:
    """One object. `only` is the id of a task whose result it holds."""
    scores = scores_of(views)
    summary = {
        "folder": str(run.folder),
        **_files(run),
        "score": scores and scores.score,
        "right_tasks": scores and scores.right_tasks,
        "task_count": len(views),
        "fits": sum(view.fits for view in views),
        "unfinished": sum(not is_finished(view.stop_reason) for view in views),
        "verdicts": Counter(map(verdict_of, views)),
        "seconds": sum(command.seconds for command in run.commands()),
        "cpu_seconds": sum(view.cpu_seconds for view in views),
        **run.spend()._asdict(),
    }
    if only is not None:
        summary["result"] = result_record(run, run.task(only))
    return json.dumps(summary)


def _files(run: RunView) -> dict[str, str]:
    names = {"submission": SUBMISSION, "programs": PROGRAMS, "report": REPORT}
    return {label: str(path) for label, n in names.items() if (path := run.folder / n).exists()}
