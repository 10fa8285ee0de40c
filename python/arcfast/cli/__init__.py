"""The `arcfast` command: one module for each subcommand.

A command imports what it needs inside its function, so that `--help` loads only Typer.
"""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from arcfast import __version__
from arcfast.cli import bench, compare, doctor, eval, export, merge, report, score, show, solve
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
    export.export,
    merge.merge,
    bench.bench,
    doctor.doctor,
]

# Imports and reports make many objects and few cycles, so Python's own threshold wastes time.
_OBJECTS_A_COLLECTION = 50_000
_UNIX_MODULES = ("fcntl", "resource")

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


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"arcfast {__version__}")
        raise typer.Exit


@app.callback()
def arcfast(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Solve ARC-AGI tasks, with or without a language model.

    \b
    Example:
      arcfast solve arc1/train --limit 20
    """


class _Messages(logging.Handler):
    """Prints what is logged. An error about tasks is bad input that the command went on without."""

    left_out = False

    def emit(self, record: logging.LogRecord) -> None:
        self.left_out |= record.levelno >= logging.ERROR and record.name.startswith("arcfast.tasks")
        # Looks sys.stderr up each time: a live display replaces it to print above itself.
        print(f"{record.levelname.lower()}: {printable(record.getMessage())}", file=sys.stderr)


def main() -> None:
    """Exits with 0 when done, 2 for bad input, 130 when interrupted and 1 otherwise."""
    logging.getLogger("arcfast").addHandler(messages := _Messages(logging.WARNING))
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads slow NumPy's import
    if isinstance(sys.stdout, io.TextIOWrapper):  # an ASCII locale must not cost a result
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with interruptible():
            app(prog_name="arcfast")
    except SystemExit as ending:
        if ending.code or not messages.left_out:
            raise
        _fail("bad input was left out, as named above; the rest is done", 2)
    except ModuleNotFoundError as error:
        if error.name not in _UNIX_MODULES:
            raise
        _fail(
            f"this command needs Linux or macOS, as Python has no {error.name} module here; "
            "on Windows, run it in WSL",
            1,
        )
    except ArcfastError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)


def _fail(message: str, status: int) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(status)
