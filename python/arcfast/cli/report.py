import json
from pathlib import Path
from typing import Annotated

import typer

from arcfast.cli.options import JsonFlag, option
from arcfast.text import printable


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    full: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Lift the size limit for this task; may be repeated."),
    ] = None,
    out: Annotated[Path | None, option("FILE", "By default, report.html in DIR.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Rebuild a run's report.html, also while the run goes on.

    \b
    Example:
      arcfast report my-run
      arcfast report my-run --full 007bbfb7
    """
    from arcfast.report.html.document import write_report
    from arcfast.runs.view import RunView

    with RunView(folder) as run:
        path = str(write_report(run, run.tasks(), in_full=full or (), out=out))
    print(json.dumps({"report": path}) if as_json else printable(path))
