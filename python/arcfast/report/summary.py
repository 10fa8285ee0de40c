"""What `solve` prints when it ends."""

from collections import Counter

from arcfast.report.show import answer_text
from arcfast.report.standing import Verdict, verdict_of
from arcfast.report.totals import totals_of
from arcfast.report.words import one_line
from arcfast.runs.folder import PROGRAMS, REPORT
from arcfast.runs.view import RunView, TaskView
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
    for label, name in (("submission", SUBMISSION), ("programs", PROGRAMS), ("report", REPORT)):
        if (run.folder / name).exists():
            lines[label] = one_line(str(run.folder / name))
    pictures = [f"{answer_text(view)}\n" for view in views if view.task.id == only]
    return "\n".join([*pictures, *(f"{label:<11} {text}" for label, text in lines.items())])
