"""What a task's result comes to, as a verdict and in a sentence."""

import math
from enum import StrEnum

from arcfast.runs.status import STOP_CAUSES
from arcfast.runs.task_view import TaskView
from arcfast.solver import StopReason
from arcfast.tasks.scoring import copying_accuracy

NEAR_ACCURACY = 0.9


class Verdict(StrEnum):
    RIGHT = "right"
    PARTLY_RIGHT = "partly right"
    FITS = "fits"  # and no answer is known
    FITS_BUT_WRONG = "fits but wrong"
    NEAR_MISS = "near miss"
    MISS = "miss"
    ERROR = "error"
    NO_RESULT = "no result"


def verdict_of(view: TaskView) -> Verdict:
    marks = view.marks
    if any(marks):
        return Verdict.RIGHT if all(marks) else Verdict.PARTLY_RIGHT
    if view.fits:
        return Verdict.FITS_BUT_WRONG if marks else Verdict.FITS
    if view.error or view.stop_reason is StopReason.SUSPENDED or _nothing_ran(view):
        return Verdict.ERROR
    if view.stop_reason is None:
        return Verdict.NO_RESULT
    return Verdict.NEAR_MISS if _is_near(view) else Verdict.MISS


def describe_result(view: TaskView) -> str:
    """How the work on a task went, in a sentence or two."""
    if view.stop_reason is None:
        return f"The task failed: {view.error}" if view.error else "The task has no result yet."
    if view.fits:
        found = "The best program fits every example."
    elif _nothing_ran(view) or not view.programs:
        found = "No program gave a usable grid."
    else:
        # Rounded down, as in the report's task list, so that one wrong cell never reads as 100%.
        accuracy = math.floor(round(1000 * view.accuracy, 6)) / 1000
        found = f"The best program gets {accuracy:.1%} of the examples' cells right."
    detail = f": {view.detail}" if view.detail else "."
    failure = f" A later try failed: {view.error}" if view.error else ""
    return f"{found} The solver stopped because {STOP_CAUSES[view.stop_reason]}{detail}{failure}"


def _nothing_ran(view: TaskView) -> bool:
    return bool(view.programs) and not view.fitness and not view.accuracy


def _is_near(view: TaskView) -> bool:
    """Copying the input often gets most cells right, so a near miss must halve its mistakes."""
    if view.accuracy < NEAR_ACCURACY:
        return False
    return view.accuracy >= (1 + copying_accuracy(view.task.examples)) / 2
