"""Where a run and each of its tasks stand."""

from arcfast.errors import InputError
from arcfast.runs.view import Command, RunView
from arcfast.solver import StopReason

CUT_SHORT = (StopReason.COST, StopReason.SUSPENDED, StopReason.INTERRUPTED)


def latest_command(run: RunView) -> Command:
    if not (commands := run.commands()):
        raise InputError(f"the run in {run.folder} has not begun")
    return commands[-1]
