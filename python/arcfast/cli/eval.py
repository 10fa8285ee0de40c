import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arcfast.cli.options import TASKS_HELP, ProfileFlag

if TYPE_CHECKING:
    from arcfast.runs.evaluation import Evaluation

_SECONDS_BETWEEN_PROGRESS_LINES = 5


def eval(
    programs: Annotated[
        list[Path],
        typer.Argument(metavar="PROGRAMS", help="Files that define transform(grid), or folders."),
    ],
    tasks: Annotated[list[str], typer.Option("--tasks", metavar="TASKS", help=TASKS_HELP)],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each program and task.")
    ] = False,
    show: Annotated[
        bool, typer.Option("--show", help="Draw each failing example, and give what was printed.")
    ] = False,
    profile: ProfileFlag = False,
    trace: Annotated[
        Path, typer.Option(metavar="FILE", help="Where --profile writes its trace.")
    ] = Path("arcfast-trace.json"),
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Limit for each grid.")] = 10,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Workers; by default, every core.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="A new process for each program and task; slower.")
    ] = False,
) -> None:
    """Score your own Python programs on tasks, in the sandbox.

    A program fits a task if it reproduces the examples, and is right if it gives the test answers.

    \b
    Example:
      arcfast eval mirror.py --tasks arc1/train
      arcfast eval mirror.py --tasks task.json --show
      arcfast eval candidates/ --tasks task.json --json --profile
    """
    from arcfast.report.profiling.profile import profiling
    from arcfast.report.terminal.evaluations import json_lines, table_lines
    from arcfast.runs.evaluation import evaluate
    from arcfast.sandbox import Sandbox
    from arcfast.sandbox.files import ProgramFiles
    from arcfast.tasks import load_tasks

    files = ProgramFiles(programs)
    chosen = load_tasks(*tasks)
    with ExitStack() as stack:
        if profile:
            files.on_read = stack.enter_context(profiling(trace)).name
        sandbox = stack.enter_context(Sandbox(timeout, jobs))
        evaluations = evaluate(files, chosen, sandbox, fresh=fresh, printed=show)
        stack.enter_context(closing(evaluations))
        watched = _with_progress(evaluations, len(files) * len(chosen))
        if as_json:
            lines = json_lines(watched, files.paths, show)
        else:
            lines = table_lines(watched, files.paths, chosen, show)
        for line in lines:
            sys.stdout.write(line + "\n")
            sys.stdout.flush()


def _with_progress(evaluations: Iterable["Evaluation"], total: int) -> Iterator["Evaluation"]:
    due, timeouts = time.monotonic() + _SECONDS_BETWEEN_PROGRESS_LINES, 0
    for count, evaluation in enumerate(evaluations, 1):
        timeouts += evaluation.timed_out
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_PROGRESS_LINES
            advice = f", {timeouts:,} timed out (see --timeout)" if timeouts else ""
            print(f"{count:,} of {total:,} evaluations{advice}", file=sys.stderr)
        yield evaluation
