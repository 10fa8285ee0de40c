import json
from typing import Annotated

import typer

from arcfast.cli.options import TASKS_HELP, JsonFlag


def show(
    tasks: Annotated[str, typer.Argument(metavar="TASKS", help=f"{TASKS_HELP} Or a run's folder.")],
    task_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Without it, several tasks are listed.")
    ] = None,
    digits: Annotated[bool, typer.Option("--digits", help="Write digits on the colours.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Draw a task, or a run's result for it.

    Wrong cells are marked *. In a pipe, or with NO_COLOR set, cells are plain digits.

    \b
    Example:
      arcfast show arc1/train 007bbfb7
      arcfast show my-run 007bbfb7
    """
    from arcfast.report.terminal.show import show_records, show_text

    if as_json:
        for record in show_records(tasks, task_id):
            print(json.dumps(record))
    else:
        print(show_text(tasks, task_id, digits))
