"""Leaves a report however a run ends, in the time that there is."""

import time
from contextlib import suppress
from pathlib import Path

from arcfast.errors import ArcfastError
from arcfast.report.html.document import write_report
from arcfast.report.terminal.summary import summary_json, summary_text
from arcfast.runs.run import Run
from arcfast.runs.view import RunView

_SECONDS_TO_EXIT = 0.25
_SECONDS_FOR_GRIDS = 0.0004  # for one task, on a page without its search
_SECONDS_AFTER_INTERRUPT = 0.6  # the report's part of the 2 s in which the command must end


def report_and_summarize(folder: Path, only: str | None, ends: float, as_json: bool = False) -> str:
    """Writes the report by the moment `ends`, and gives the summary. `only` is a task to draw."""
    with RunView(folder) as run:
        views = run.tasks()
        ends -= _SECONDS_TO_EXIT + _SECONDS_FOR_GRIDS * len(views)
        write_report(run, views, ends=ends)
        return (summary_json if as_json else summary_text)(run, views, only)


def write_quick_report(run: Run) -> None:
    """After an interrupt or a failure. A run too large for that keeps the report that it has."""
    spare = _SECONDS_AFTER_INTERRUPT - _SECONDS_FOR_GRIDS * (run.tally.total + run.earlier_tasks)
    if spare <= 0:
        return
    ends = time.monotonic() + spare / 2  # the other half is for writing the file
    with suppress(ArcfastError):  # the first failure is the one to report
        run.publish()  # the submission matters more
        with RunView(run.path) as view:
            write_report(view, view.tasks(), ends=ends)
