"""A stored result as JSON values."""

from typing import Any

from arcfast.report.verdicts import verdict_of
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView


def result_record(run: RunView, view: TaskView, top: int | None = None) -> dict[str, Any]:
    """`Result.to_dict()` with the verdict, and at most `top` predictions for each test input."""
    if result := run.result(view.task.id):
        record = result.to_dict()
        record["predictions"] = [ranked[:top] for ranked in record["predictions"]]
    else:
        record = {"id": view.task.id, "fits": False, "sure": False, "stop_reason": None}
        record |= {name: [] for name in ("programs", "attempts", "predictions")}
    if marks := view.marks:
        record |= {"verdict": verdict_of(view), "right": all(marks), "marks": marks}
    return record | ({"error": view.error} if view.error else {})
