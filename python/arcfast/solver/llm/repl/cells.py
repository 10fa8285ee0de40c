"""A conversation's interpreter, with every cell journalled so that a replay need not run it."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arcfast.models import Tool, ToolCall
from arcfast.sandbox import Interpreter
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import shared_sandbox
from arcfast.solver.llm.client import Channel
from arcfast.solver.native.search import work_for
from arcfast.solver.protocols import Entry
from arcfast.solver.transcript import cell_key
from arcfast.tasks import Grid

PYTHON = Tool(
    "python",
    "Runs code in your Python interpreter, whose state lasts. Gives what it printed, the value of "
    "its last expression, and any error.",
    {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]},
)


class Submitted(NamedTuple):
    source: str | None  # None if no program that stands alone gives these grids
    grids: list[Grid | None]  # for each example, then each test input


class CellResult(NamedTuple):
    output: str
    pictures: Sequence[Grid] = ()
    submissions: Sequence[tuple[int, Submitted]] = ()  # with the number of each one's attempt


def code_of(call: ToolCall) -> str | None:
    """Small models misname the one tool, or wrap its argument, but what they mean is plain."""
    places = (call.arguments, *call.arguments.values())
    codes = (place.get("code") for place in places if isinstance(place, dict))
    return next((code for code in codes if isinstance(code, str)), None)


class Cells:
    def __init__(self, context: Context, preamble: str = "") -> None:
        """`preamble` runs unseen before the first cell."""
        self._context, self._preamble = context, preamble

    def run(self, channel: Channel, number: int, code: str) -> CellResult | None:
        """Runs a cell of the channel's last reply. None if the task is stopped first."""
        context, key = self._context, cell_key(channel.key, channel.turn - 1, number)
        timeout = context.settings.repl.timeout
        if stored := context.recall(key, code):
            fields = json.loads(stored)
            if not fields["rolled_back"]:
                self._interpreter.restore(code, fields["tape"], timeout)
        else:
            cell = self._interpreter.run(
                code, timeout, context.budget.for_scoring(), channel.cancelled
            )
            if cell.cut_short:
                context.budget.run_out()
                return None
            submissions = [
                [attempt, made.source, [*made.outputs, *made.predictions]]
                for attempt, made in cell.submissions.items()
            ]
            kept = {name: getattr(cell, name) for name in ("output", "pictures", "rolled_back")}
            kept["tape"] = cell.replay_log  # the store's name for it
            stored = json.dumps(kept | {"submissions": submissions}, default=np.ndarray.tolist)
            context.remember(key, Entry("cell", code, stored))
            fields = json.loads(stored)
        return CellResult(
            fields["output"],
            [np.array(rows, np.uint8) for rows in fields["pictures"]],
            [
                (attempt, Submitted(source, [rows and np.array(rows, np.uint8) for rows in grids]))
                for attempt, source, grids in fields["submissions"]
            ],
        )

    def refuse(self, channel: Channel, number: int, call: ToolCall, why: str) -> CellResult:
        """A call that is not run is stored as a cell too, so that the report shows it."""
        key = cell_key(channel.key, channel.turn - 1, number)
        code = code_of(call) or f"{call.name}({json.dumps(call.arguments)})"
        if not (stored := self._context.recall(key, code)):
            stored = json.dumps({"output": why, "pictures": []})
            self._context.remember(key, Entry("cell", code, stored))
        return CellResult(json.loads(stored)["output"])

    def close(self) -> None:
        if interpreter := vars(self).pop("_interpreter", None):
            interpreter.close()

    @cached_property
    def _interpreter(self) -> Interpreter:
        task, settings = self._context.task, self._context.settings
        work = work_for(settings.repl.effort)
        sandbox = shared_sandbox(settings.sandbox.timeout)
        interpreter = sandbox.interpreter(
            task.examples, task.test_inputs, work=work, without=settings.search.without
        )
        if self._preamble:
            interpreter.restore(self._preamble, "")
        return interpreter
