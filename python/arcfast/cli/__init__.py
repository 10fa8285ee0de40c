"""The `arcfast` command: one module for each subcommand.

A command imports what it needs inside its function, so that `--help` loads only Typer.
"""

import io
import logging
import os
import sys
from collections.abc import Callable

import typer

from arcfast.cli import bench, compare, doctor, eval, report, score, show, solve
from arcfast.cli.interrupts import interruptible
from arcfast.errors import ArcfastError, InputError
from arcfast.text import printable

COMMANDS: list[Callable[..., None]] = [
    solve.solve,
    score.score,
    eval.eval,
    show.show,
    report.report,
    compare.compare,
    bench.bench,
    doctor.doctor,
]

# Rich's help formatter would double the time that `--help` takes.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    app.command()(command)


@app.callback()
def arcfast() -> None:
    """Solve ARC-AGI tasks, with or without a language model.

    \b
    Example:
      arcfast solve arc1/train --limit 20
    """


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looks sys.stderr up each time: a live display replaces it to print above itself.
        print(f"warning: {printable(record.getMessage())}", file=sys.stderr)


def main() -> None:
    """Exits with 0 when done, 2 for bad input, 130 when interrupted and 1 otherwise."""
    logging.getLogger("arcfast").addHandler(_Warnings(logging.WARNING))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads slow NumPy's import
    if isinstance(sys.stdout, io.TextIOWrapper):  # an ASCII locale must not cost a result
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with interruptible():
            app(prog_name="arcfast")
    except ArcfastError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
