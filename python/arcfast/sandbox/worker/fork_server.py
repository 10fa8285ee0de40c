"""The process that workers are forked from. It sees no program and no task.

The caller runs this module with the arguments KIND SOCKET CALLER_PID MEMORY CPU_SECONDS.
"""

import ast
import gc
import os
import signal
import sys
import traceback
from collections import Counter
from importlib import import_module
from types import ModuleType
from typing import NoReturn

import numpy as np

from arcfast import _core
from arcfast.sandbox.allowed import HARMLESS, IMPORTABLE, IMPORTABLE_TEXT, STATELESS_MODULES
from arcfast.sandbox.records import PIPE_BYTES
from arcfast.sandbox.worker import namespace
from arcfast.sandbox.worker.channel import Channel, printout
from arcfast.sandbox.worker.programs import guards, hazards
from arcfast.sandbox.worker.programs.runner import Runner

# A worker can open no file, so what NumPy and the standard library import late is loaded now.
_IMPORTED_LATE = ("numpy.polynomial", "resource", "unicodedata")
_CELL_RUNNER = "arcfast.sandbox.worker.cells.runner"
_STACK_BYTES = 64 << 20  # for the recursion limit's worth of calls that pass through C
_USUAL_PIPE_BYTES = 64 << 10
_WARM_UP_PROGRAM = "import numpy as np\ndef transform(grid):\n    return np.rot90(grid).copy()"
_WARM_UP_ROUNDS = 16


class _NoMoreImports:
    @staticmethod
    def find_spec(name: str, *_: object) -> NoReturn:
        raise ModuleNotFoundError(f"no module {name!r} here; use {IMPORTABLE_TEXT}", name=name)


def main(kind: str, socket: int, caller: int, memory: int, cpu_seconds: int) -> None:
    """`kind` is "plain" or "scipy" for programs, or "cells" for an interpreter."""
    # Workers for programs do without the interpreter's imports, and so fork faster.
    serve = import_module(_CELL_RUNNER).serve if kind == "cells" else _serve_programs
    _prepare(with_scipy=kind != "plain")
    if kind != "cells":
        _prepare_to_share()
        _warm_up()
    gc.collect()
    gc.freeze()
    os.write(socket, b"\0")
    pipe = _USUAL_PIPE_BYTES if kind == "cells" else PIPE_BYTES  # a user's pipes have a quota
    if files := _core.serve_forks(socket, caller, memory, _STACK_BYTES, cpu_seconds, pipe):
        serve(Channel(*files))


def _serve_programs(channel: Channel) -> None:
    runner = Runner(channel)
    while True:
        runner.run(*channel.receive())


def _prepare(with_scipy: bool) -> None:
    for name in sorted({*IMPORTABLE, *STATELESS_MODULES, *HARMLESS, *_IMPORTED_LATE}):
        if with_scipy or not name.startswith("scipy"):
            import_module(name)
    # Newer Pythons import more on the first call of these.
    ast.unparse(ast.parse(""))
    Counter("a").most_common(1)
    sys.meta_path[:] = [_NoMoreImports]
    np.__all__[:] = [name for name in np.__all__ if name in vars(np)]  # so that `import *` works
    os.environ.clear()
    np.seterr(all="ignore")
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the caller ignores it, so would we
    namespace.prepare()
    sys.stdout = sys.stderr = printout


def _warm_up() -> None:
    """Python rewrites code as it warms up, and each page that a worker writes to must be copied."""
    discard = os.open(os.devnull, os.O_RDWR)
    runner = Runner(Channel(discard, discard))
    for fresh in (False, True) * _WARM_UP_ROUNDS:
        runner.run([_WARM_UP_PROGRAM], [[((1, 1), "B", bytes(1))]], 0, fresh, False)
    os.close(discard)
    guards.guard.allows = None
    namespace.clear()


def _prepare_to_share() -> None:
    guards.install()
    hazards.move_slots_to_dicts(np)
    hazards.hazardous_names(tuple(sorted(STATELESS_MODULES)))  # so that no worker need look
    for module in sys.modules.values():
        if isinstance(module, ModuleType) and module is not namespace.MODULE:
            vars(module).setdefault("__warningregistry__", {})  # or a warning would change it
    shared = [each for each in hazards.attribute_dicts() if each is not namespace.NAMESPACE]
    _core.watch([*shared, namespace.BUILTINS])


if __name__ == "__main__":
    try:
        main(sys.argv[1], *map(int, sys.argv[2:]))
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)
    os._exit(0)  # there is nothing to tidy, and the caller is waiting
