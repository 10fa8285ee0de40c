"""Python programs in the sandbox, beside the same programs under `exec` with no protection."""

import operator
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import cache, partial
from importlib.resources import files
from itertools import cycle, islice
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


def _contest(programs: Sequence[str], count: int, tasks: int, stack: ExitStack) -> Contest:
    """One `run` for each task, of `count` programs that no cache could take for the same."""
    sources = [f"{source}\nserial = {n}" for n, source in enumerate(islice(cycle(programs), count))]
    inputs = [[given for given, _ in task.examples] for task in load_tasks("arc1/train")[:tasks]]
    # On one core, or the caller's share of the work would hide behind the worker's.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    stack.callback(os.sched_setaffinity, 0, cores)
    stack.enter_context(redirect_stdout(None))
    box = stack.enter_context(Sandbox(workers=1))

    def agrees(ours: list[Any], theirs: list[Any]) -> bool:
        pairs = (
            pair
            for task in zip(ours, theirs, strict=True)
            for pair in zip(sources, *task, strict=True)
        )
        return all(
            "random" in source or same([o.grid for o in row], want) for source, row, want in pairs
        )

    rival = Rival(
        "unprotected exec",
        lambda: [unprotected(sources, grids) for grids in inputs],
        agrees,
        is_limit=True,
    )
    return Contest(lambda: [box.run(sources, grids) for grids in inputs], [rival], count * tasks)


def _cell(stack: ExitStack) -> Contest:
    task = load_tasks("arc1/train")[0]
    box = stack.enter_context(Sandbox(workers=1))
    session = stack.enter_context(box.interpreter(task.examples, task.test_inputs))
    rival = Rival("unprotected eval", lambda: repr(eval("1 + 1")), operator.eq, is_limit=True)
    return Contest(lambda: session.run("1 + 1").output, [rival])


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
        yield Case("sandboxed programs", data, prepare)
    yield Case("sandboxed interpreter", "a trivial cell", _cell)
