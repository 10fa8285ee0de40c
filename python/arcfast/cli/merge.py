import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from arcfast.cli.options import JsonFlag
from arcfast.errors import InputError
from arcfast.text import printable


def merge(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="RUN_OR_SUBMISSION...", help="The earlier one wins a tie."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The submission to write.")],
    as_json: JsonFlag = False,
) -> None:
    """Combine runs and other solvers' submissions into one submission.

    It goes by a run's probabilities and by agreement, and keeps a submission's first attempt
    unless the evidence against it is strong. It never looks at the answers.

    \b
    Example:
      arcfast merge my-run neural.json --out submission.json
    """
    from arcfast.report.words import counted
    from arcfast.runs.merge import merge
    from arcfast.runs.storage.writing import replace_file
    from arcfast.tasks.submission import attempts_json, submission_text

    if _would_overwrite(out, sources):
        raise InputError(f"{out} is a source or belongs to a run; use another --out")
    merged = merge(sources)
    entries = ((task_id, attempts_json(attempts)) for task_id, attempts in merged.items())
    with suppress(OSError):  # writing then names the cause
        out.parent.mkdir(parents=True, exist_ok=True)
    replace_file(out, submission_text(entries), flush=True)
    if as_json:
        print(json.dumps({"submission": str(out), "task_count": len(merged)}))
    else:
        print(printable(f"Merged {counted(len(merged), 'task')} into {out}"))


def _would_overwrite(out: Path, sources: list[str]) -> bool:
    """Whether `out` is a source, a file of a source that is a folder, or a run's own file."""
    from arcfast.runs.storage.folder import DATABASE
    from arcfast.runs.view import is_run
    from arcfast.tasks.submission import SUBMISSION

    target, given = out.resolve(), {Path(source).resolve() for source in sources}
    if is_run(target.parent):
        return target in given or target.name in (SUBMISSION, DATABASE)
    return target.exists() and bool({target, target.parent} & given)
