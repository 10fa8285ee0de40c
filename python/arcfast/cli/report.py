from pathlib import Path
from typing import Annotated

import typer

from arcfast.text import printable


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    full: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Lift the size limit for this task; may be repeated."),
    ] = None,
) -> None:
    """Rebuild a run's report.html, also while the run goes on.

    \b
    Example:
      arcfast report my-run
      arcfast report my-run --full 007bbfb7
    """
    from arcfast.report.document import write_report
    from arcfast.runs.view import RunView

    with RunView(folder) as run:
        print(printable(str(write_report(run, run.tasks(), in_full=full or ()))))
