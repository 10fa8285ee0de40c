"""A confined worker that is one conversation's interpreter: it runs cells in one namespace."""

import ast
import sys
import textwrap
from collections.abc import Sequence
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from arcfast import _core, dsl
from arcfast.sandbox.records import (
    DONE,
    FAILURE,
    MAX_NOTE_BYTES,
    OUT_OF_MEMORY,
    OUTPUT_CHARACTERS,
    REPLAY_LOG,
    PackedGrid,
    note,
)
from arcfast.sandbox.worker.cells.arguments import Example
from arcfast.sandbox.worker.cells.history import history
from arcfast.sandbox.worker.cells.replay_log import replay_log
from arcfast.sandbox.worker.cells.toolbox import Toolbox
from arcfast.sandbox.worker.channel import Channel, printout
from arcfast.sandbox.worker.namespace import BUILTINS, NAMESPACE, RECURSION_LIMIT
from arcfast.sandbox.worker.results import without_addresses

_LONG_CELL_SECONDS = 0.002  # a shorter one cannot have used much memory
_SPARE_BYTES = 1 << 20  # freed when the memory runs out, so that the worker can still say so


def serve(channel: Channel) -> None:
    pairs, tests, work, without = channel.receive()
    examples = [Example(*map(_read_only, pair)) for pair in pairs]
    tools = Toolbox(channel, examples, [_read_only(grid) for grid in tests], work, without)
    del pairs, tests
    # Among the builtins too, so that `del` brings back one that a variable has hidden.
    BUILTINS.update(tools.names())
    NAMESPACE.update({name: BUILTINS[name] for name in tools.names()}, np=np, dsl=dsl)
    # Whole grids, a row to a line, and 3 for np.int64(3).
    np.set_printoptions(threshold=OUTPUT_CHARACTERS, linewidth=OUTPUT_CHARACTERS, legacy="1.25")
    replay_log.take_over_clocks()
    BUILTINS["print"] = print  # which calls __str__ in a replay too, as it did at first
    spare = [bytes(_SPARE_BYTES)]
    while True:
        channel.send(note(DONE, str(tools.work)))
        channel.wake_caller()
        code, recorded = channel.receive()
        replay_log.begin(recorded)
        tools.begin()
        printout.begin(None if replay_log.replaying else channel, OUTPUT_CHARACTERS)
        sys.stdout = sys.stderr = printout
        start = monotonic()
        notes = _run(code, spare)
        if monotonic() - start > _LONG_CELL_SECONDS:
            _core.release_free_memory()
        printout.finish()
        if not replay_log.replaying and 0 < len(text := replay_log.text()) <= MAX_NOTE_BYTES:
            notes.append(note(REPLAY_LOG, text))
        for each in notes:
            channel.send(each)


def _run(code: str, spare: list[bytes]) -> list[bytes]:
    """Gives the notes that tell of its failure."""
    code = textwrap.dedent(code) if code[:1].isspace() else code
    name = history.add(code)
    try:
        tree = compile(code, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        assert isinstance(tree, ast.Module)
        last = tree.body.pop() if _ends_in_expression(tree.body) else None
        exec(compile(tree, name, "exec", dont_inherit=True), NAMESPACE)
        if isinstance(last, ast.Expr):
            expression = compile(ast.Expression(last.value), name, "eval", dont_inherit=True)
            if (value := eval(expression, NAMESPACE)) is not None:
                print(without_addresses(repr(value)), file=printout)
    except MemoryError as error:
        spare.clear()
        return [note(FAILURE, history.explain(error)), note(OUT_OF_MEMORY)]
    except BaseException as error:
        sys.setrecursionlimit(RECURSION_LIMIT)
        return [note(FAILURE, history.explain(error))]
    return []


def _ends_in_expression(body: Sequence[ast.stmt]) -> bool:
    return bool(body) and isinstance(body[-1], ast.Expr)


def _read_only(packed: PackedGrid) -> NDArray[np.int64]:
    grid: NDArray[np.int64] = np.ndarray(*packed).astype(np.int64)
    grid.flags.writeable = False
    return grid
