"""What `solve` says on stderr: before the work, during it, and about anything left undone."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from arcfast.report.words import counted
from arcfast.runs.run import Run
from arcfast.runs.status import STOP_CAUSES, Tally
from arcfast.solver import StopReason
from arcfast.solver.runner import count_causes
from arcfast.text import printable

if TYPE_CHECKING:
    from arcfast.models import SpendMeter
    from arcfast.solver.llm import RunModels

_SECONDS_BETWEEN_PLAIN_LINES = 10


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def announce(run: Run, models: "RunModels | None") -> None:
    tally = run.tally
    if run.resumed:
        say(
            f"Resuming {run.path}: {len(tally.finished)} of {counted(tally.total, 'task')} finished"
        )
    else:
        say(f"Solving {counted(tally.total, 'task')} in {run.path}")
    if run.changed:
        say(f"{counted(len(run.changed), 'task')} changed, and will be solved afresh")
    if run.earlier_tasks:
        say(f"The submission also keeps {counted(run.earlier_tasks, 'task')} from earlier commands")
    if models and models.meter.cap is not None:
        spent = models.meter.totals.dollars
        say(f"Spend cap ${models.meter.cap:g} (--max-cost); ${spent:.2f} spent so far")


@contextmanager
def live_progress(tally: Tally, models: "RunModels | None") -> Iterator[Callable[[], None]]:
    """Gives the function that updates it: a bar in a terminal, and now and then a line in a log."""
    meter = models.meter if models else None
    if not sys.stderr.isatty():
        due = time.monotonic() + _SECONDS_BETWEEN_PLAIN_LINES

        def print_line() -> None:
            nonlocal due
            if time.monotonic() >= due:
                say(_status(tally, meter))
                due += _SECONDS_BETWEEN_PLAIN_LINES

        yield print_line
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        row = bar.add_task(_status(tally, meter), total=tally.total, completed=tally.visited)
        yield lambda: bar.update(row, completed=tally.visited, description=_status(tally, meter))


def explain_unfinished(run: Run, models: "RunModels | None") -> None:
    tally = run.tally
    if models and models.unusable:
        say(f"Unusable replies: {count_causes(models.unusable.most_common())}")
    for reason, count in Counter(tally.stopped.values()).items():
        line = f"{counted(count, 'task')} stopped because {STOP_CAUSES[reason]}"
        if reason is StopReason.COST:
            line += f", and {run.never_reached_model()} of them never reached the model"
        say(f"{line}: {detail}" if (detail := tally.details[reason]) else line)
    if tally.failed:
        say(f"{counted(len(tally.failed), 'task')} failed")
    if unstarted := tally.total - tally.visited:
        say(f"{counted(unstarted, 'task')} had no result by the deadline")
    if tally.unfinished:
        say(f"{counted(tally.unfinished, 'task')} unfinished; the same command resumes the run")


def _status(tally: Tally, meter: "SpendMeter | None") -> str:
    parts = [f"{tally.visited}/{tally.total} tasks", f"{len(tally.fitting)} fit"]
    if tally.failed:
        parts.append(f"{len(tally.failed)} failed")
    if meter:
        calls, read, written, dollars = meter.totals
        cap = "" if meter.cap is None else f" of ${meter.cap:g}"
        parts += [f"{calls:,} calls", f"{read + written:,} tokens", f"${dollars:.2f}{cap}"]
    return ", ".join(parts)
