import json
from pathlib import Path
from typing import Annotated

import typer

from arcfast.cli.options import option


def export(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    top: Annotated[int | None, option("K", "At most K predictions a test input.", least=1)] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print a line of JSON for each task: ranked predictions, probabilities and programs.

    \b
    Example:
      arcfast export my-run --top 3 > results.jsonl
    """
    from arcfast.report.export import result_record
    from arcfast.runs.view import RunView

    with RunView(folder) as run:
        for view in run.tasks():
            print(json.dumps(result_record(run, view, top)))
