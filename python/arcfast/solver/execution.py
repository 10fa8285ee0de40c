"""Runs generated Python in the sandbox, and journals what it did."""

import atexit
import hashlib
import json
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from arcfast.solver.protocols import Entry
from arcfast.tasks import Grid, Puzzle

if TYPE_CHECKING:
    from arcfast.sandbox import Sandbox
    from arcfast.solver.context import Context

# For each example and then each test input: a grid, or the error in its place.
Outcomes = list[Grid | str]


def all_inputs(task: Puzzle) -> list[Grid]:
    return [*(example.input for example in task.examples), *task.test_inputs]


def source_key(kind: str, source: str) -> str:
    """The journal key of something that depends only on a program's source."""
    return f"{kind}/{hashlib.sha256(source.encode(errors='surrogatepass')).hexdigest()[:32]}"


def run_sources(context: "Context", sources: Sequence[str]) -> list[Outcomes]:
    """Outcomes are journalled, since timeouts and a program's own randomness do not repeat."""
    keys = {source: source_key("outcome", source) for source in sources}
    stored = {source: context.recall(key, "") for source, key in keys.items()}
    outcomes = {source: _decode(reply) for source, reply in stored.items() if reply is not None}
    if new := [source for source in keys if source not in outcomes]:
        fresh = context.compute(sandbox_job, new, context.task, context.settings.sandbox.timeout)
        for source, row in zip(new, fresh, strict=True):
            context.remember(keys[source], Entry("outcome", "", _encode(row)))
            outcomes[source] = row
    return [outcomes[source] for source in sources]


def sandbox_job(sources: Sequence[str], task: Puzzle, timeout: float) -> list[Outcomes]:
    """Programs that fit are run again in a fresh fork, and that run is the one that counts."""
    rows = _run(sources, task, timeout, fresh=False)
    winners = [index for index, row in enumerate(rows) if _fits(row, task)]
    reruns = _run([sources[index] for index in winners], task, timeout, fresh=True)
    for index, row in zip(winners, reruns, strict=True):
        rows[index] = row
    return rows


@cache
def shared_sandbox(timeout: float) -> "Sandbox":
    """This process's sandbox, started on first use."""
    from arcfast.sandbox import Sandbox

    # A run has such a process on every core; a second worker gets past a program that hangs.
    sandbox = Sandbox(timeout=timeout, workers=2)
    atexit.register(sandbox.close)
    return sandbox


def _run(sources: Sequence[str], task: Puzzle, timeout: float, *, fresh: bool) -> list[Outcomes]:
    rows = shared_sandbox(timeout).run(sources, all_inputs(task), fresh=fresh)
    return [[str(item.error) if item.grid is None else item.grid for item in row] for row in rows]


def _fits(row: Outcomes, task: Puzzle) -> bool:
    return all(
        np.array_equal(got, example.output)
        for got, example in zip(row, task.examples, strict=False)
    )


def _encode(row: Outcomes) -> str:
    return json.dumps(row, default=np.ndarray.tolist, separators=(",", ":"))


def _decode(reply: str) -> Outcomes:
    return [got if isinstance(got, str) else np.array(got, np.uint8) for got in json.loads(reply)]
