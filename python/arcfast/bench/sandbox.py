"""Python programs in the sandbox, beside a process pool and plain `exec`, which confine nothing."""

import operator
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, redirect_stdout
from functools import cache, partial
from importlib.resources import files
from itertools import cycle, islice
from multiprocessing import get_context
from typing import Any

import numpy as np

from arcfast import dsl
from arcfast.bench.case import Case, Contest, Rival, same
from arcfast.sandbox import Sandbox, obstacle
from arcfast.tasks import Grid, load_tasks

TRIVIAL = "import numpy as np\n\ndef transform(grid):\n    return np.rot90(grid)\n"


@cache
def varied_programs() -> list[str]:
    """The first is the loop-heavy one: connected components in plain Python."""
    return files(__package__).joinpath("sandbox_programs.txt").read_text().split("# ----\n")


def unprotected(sources: Sequence[str], grids: Sequence[Grid]) -> list[list[Any]]:
    signed = [grid.astype(np.int64) for grid in grids]
    builtins = vars(dsl) | {"np": np} | vars(dsl)["__builtins__"]
    rows, limit = [], sys.getrecursionlimit()
    for source in sources:
        namespace = {"__name__": __name__, "__builtins__": builtins}
        exec(source, namespace)
        rows.append([np.asarray(namespace["transform"](grid.copy())) for grid in signed])
    sys.setrecursionlimit(limit)  # some of the programs raise it
    return rows


def _silence() -> None:
    sys.stdout = None


def _pool(stack: ExitStack) -> ProcessPoolExecutor:
    """The usual way to keep a program's crash from its caller. Its worker stays warm."""
    return stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), _silence))


def _contest(programs: Sequence[str], count: int, tasks: int, stack: ExitStack) -> Contest:
    """One `run` for each task, of `count` programs that no cache could take for the same."""
    sources = [f"{source}\nserial = {n}" for n, source in enumerate(islice(cycle(programs), count))]
    inputs = [[given for given, _ in task.examples] for task in load_tasks("arc1/train")[:tasks]]
    # On one core, or the caller's share of the work would hide behind the worker's.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    stack.callback(os.sched_setaffinity, 0, cores)
    stack.enter_context(redirect_stdout(None))
    box, pool = stack.enter_context(Sandbox(workers=1)), _pool(stack)

    def agrees(ours: list[Any], theirs: list[Any]) -> bool:
        pairs = (
            pair
            for task in zip(ours, theirs, strict=True)
            for pair in zip(sources, *task, strict=True)
        )
        return all(
            "random" in source or same([o.grid for o in row], want) for source, row, want in pairs
        )

    def in_pool() -> list[Any]:
        return [pool.submit(unprotected, sources, grids).result() for grids in inputs]

    def in_process() -> list[Any]:
        return [unprotected(sources, grids) for grids in inputs]

    rivals = [
        Rival("process pool", in_pool, agrees),
        Rival("unprotected exec", in_process, agrees, is_limit=True),
    ]
    return Contest(lambda: [box.run(sources, grids) for grids in inputs], rivals, count * tasks)


def _cell(stack: ExitStack) -> Contest:
    task = load_tasks("arc1/train")[0]
    box = stack.enter_context(Sandbox(workers=1))
    session = stack.enter_context(box.interpreter(task.examples, task.test_inputs))
    pool, cell = _pool(stack), "1 + 1"
    rivals = [
        Rival("process pool", lambda: repr(pool.submit(eval, cell).result()), operator.eq),
        Rival("unprotected eval", lambda: repr(eval(cell)), operator.eq, is_limit=True),
    ]
    return Contest(lambda: session.run(cell).output, rivals)


def cases() -> Iterator[Case]:
    if obstacle():
        return
    programs = varied_programs()
    rows: list[tuple[str, Callable[[ExitStack], Contest]]] = [
        ("trivial", partial(_contest, [TRIVIAL], 128, 16)),
        ("trivial, one to a call", partial(_contest, [TRIVIAL], 1, 200)),
        ("loop-heavy", partial(_contest, programs[:1], 16, 16)),
        ("varied", partial(_contest, programs, len(programs), 16)),
    ]
    for data, prepare in rows:
        yield Case("Sandboxed programs", data, prepare, main=data in ("trivial", "varied"))
    yield Case("Sandboxed interpreter", "a trivial cell", _cell)
