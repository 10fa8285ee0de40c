"""Runs programs on a task's inputs: trees natively, and Python in the sandbox."""

import atexit
import hashlib
import json
import math
import time
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from arcfast import _core
from arcfast.solver.candidate import Program
from arcfast.solver.environment import Environment
from arcfast.solver.protocols import Entry
from arcfast.tasks import Grid, Puzzle

if TYPE_CHECKING:
    from arcfast.sandbox import Sandbox

# For each example and then each test input: a grid, or the error in its place.
Outcomes = list[Grid | str]

# Under a time limit each program gets a slice of time, and those that need more get a longer one in
# the next round. So one that loops keeps neither its neighbours nor another task from running.
_FIRST_SLICE = 0.25  # seconds
_SLICE_GROWTH = 4
_LEAST_SECONDS = 1.0  # for a batch, since the sandbox may have to start first
_UNFINISHED = "it had not finished when its time ran out"


def all_inputs(task: Puzzle) -> list[Grid]:
    return [*(example.input for example in task.examples), *task.test_inputs]


def source_key(kind: str, source: str) -> str:
    """The journal key of something that depends only on a program's source."""
    return f"{kind}/{hashlib.sha256(source.encode(errors='surrogatepass')).hexdigest()[:32]}"


def native_outcomes(grids: Sequence[Grid | None]) -> Outcomes:
    return ["it gives no grid" if grid is None else grid for grid in grids]


def run_programs(
    environment: Environment, programs: Sequence[Program], fraction: float = 1
) -> dict[Program, Outcomes]:
    """Python may take `fraction` of the task's remaining time."""
    outcomes: dict[Program, Outcomes] = {}
    if trees := [program for program in programs if not isinstance(program, str)]:
        rows = _core.run_programs(trees, all_inputs(environment.task), threads=1)
        outcomes.update(zip(trees, map(native_outcomes, rows), strict=True))
    if sources := [program for program in programs if isinstance(program, str)]:
        outcomes.update(_run_sources(environment, sources, fraction).items())
    return outcomes


def _run_sources(
    environment: Environment, sources: Sequence[str], fraction: float
) -> dict[str, Outcomes]:
    """Outcomes are journalled, since timeouts and a program's own randomness do not repeat."""
    keys = {source: source_key("outcome", source) for source in sources}
    stored = {source: environment.recall(key, "") for source, key in keys.items()}
    outcomes = {source: _decode(reply) for source, reply in stored.items() if reply is not None}
    seconds = environment.budget.for_scoring()
    seconds = max(fraction * seconds, min(_LEAST_SECONDS, seconds / 2))
    ends = time.time() + seconds  # by the clock that machines share
    time_slice = _FIRST_SLICE if math.isfinite(ends) else math.inf
    timeout = environment.settings.sandbox.timeout
    while (waiting := [source for source in keys if source not in outcomes]) and time.time() < ends:
        if (
            rows := environment.compute(
                sandbox_job, waiting, environment.task, timeout, time_slice, ends
            )
        ) is None:
            break
        for source, row in zip(waiting, rows, strict=True):
            if row is not None:
                environment.remember(keys[source], Entry("outcome", "", _encode(row)))
                outcomes[source] = row
        time_slice *= _SLICE_GROWTH
    for source in waiting:
        outcomes[source] = [_UNFINISHED] * len(all_inputs(environment.task))
        # If the task ends here, a resume may finish the program, so nothing is stored. If it goes
        # on, its later steps depend on this failure, and a replay must see it too.
        if environment.budget.out_of_time() or fraction == 1:
            environment.budget.run_out()
        else:
            environment.remember(keys[source], Entry("outcome", "", _encode(outcomes[source])))
    return outcomes


def sandbox_job(
    sources: Sequence[str], task: Puzzle, timeout: float, time_slice: float, ends: float
) -> list[Outcomes | None]:
    """Each program's outcomes; None if it needs over `time_slice` seconds, or runs past `ends`.

    Programs that fit are run again in a fresh fork, and that run is the one that counts.
    """
    sandbox, inputs = shared_sandbox(timeout), all_inputs(task)

    def run(batch: Sequence[str], *, fresh: bool) -> list[Outcomes | None]:
        seconds = max(0.0, min(time_slice, ends - time.time()))
        return [
            None
            if any(item.cut_short for item in row)
            else [str(item.error) if item.grid is None else item.grid for item in row]
            for row in sandbox.run(batch, inputs, fresh=fresh, seconds=seconds)
        ]

    rows = []
    for batch in [[source] for source in sources] if math.isfinite(time_slice) else [sources]:
        for source, row in zip(batch, run(batch, fresh=False), strict=True):
            rows += run([source], fresh=True) if row and _fits(row, task) else [row]
    return rows


@cache
def shared_sandbox(timeout: float) -> "Sandbox":
    """This process's sandbox, started on first use."""
    from arcfast.sandbox import Sandbox

    # A run has such a process on every core; a second worker gets past a program that hangs.
    sandbox = Sandbox(timeout=timeout, workers=2)
    atexit.register(sandbox.close)
    return sandbox


def _fits(row: Outcomes, task: Puzzle) -> bool:
    return all(
        np.array_equal(got, example.output)
        for got, example in zip(row, task.examples, strict=False)
    )


def _encode(row: Outcomes) -> str:
    return json.dumps(row, default=np.ndarray.tolist, separators=(",", ":"))


def _decode(reply: str) -> Outcomes:
    return [got if isinstance(got, str) else np.array(got, np.uint8) for got in json.loads(reply)]
