"""The process that workers are forked from. It sees no program and no task.

Run as `python -m arcfast.sandbox.parent KIND SOCKET CALLER_PID MEMORY CPU_SECONDS`.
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
from arcfast.sandbox import guards, namespace, reach
from arcfast.sandbox.allowed import HARMLESS, IMPORTABLE, STATELESS_MODULES
from arcfast.sandbox.channel import Channel, printout
from arcfast.sandbox.records import PIPE_BYTES
from arcfast.sandbox.worker import Worker

# A worker can open no file, so what NumPy and the standard library import late is loaded now.
_IMPORTED_LATE = ("numpy.polynomial", "resource", "unicodedata")
_STACK_BYTES = 64 << 20  # for the recursion limit's worth of calls that pass through C
_USUAL_PIPE_BYTES = 64 << 10
_REHEARSAL = "import numpy as np\ndef transform(grid):\n    return np.rot90(grid).copy()"
_REHEARSALS = 16


class _NoMoreImports:
    @staticmethod
    def find_spec(name: str, *_: object) -> NoReturn:
        offered = ", ".join(module for module in IMPORTABLE if not module.startswith("_"))
        raise ModuleNotFoundError(f"no module {name!r} here; use {offered}", name=name)


def main(kind: str, socket: int, caller: int, memory: int, cpu_seconds: int) -> None:
    """`kind` is "plain" or "scipy" for programs, or "cells" for an interpreter."""
    serve = import_module("arcfast.sandbox.cells").serve if kind == "cells" else _serve_programs
    _prepare(with_scipy=kind != "plain")
    if kind != "cells":
        _prepare_to_share()
        _rehearse()
    gc.collect()
    gc.freeze()
    os.write(socket, b"\0")
    pipe = _USUAL_PIPE_BYTES if kind == "cells" else PIPE_BYTES  # users have a quota
    if files := _core.serve_forks(socket, caller, memory, _STACK_BYTES, cpu_seconds, pipe):
        serve(Channel(*files))


def _serve_programs(channel: Channel) -> None:
    worker = Worker(channel)
    while True:
        worker.run(*channel.receive())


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


def _rehearse() -> None:
    """Python rewrites code as it warms up, and each page that a worker writes to must be copied."""
    discard = os.open(os.devnull, os.O_RDWR)
    worker = Worker(Channel(discard, discard))
    for alone in (False, True) * _REHEARSALS:
        worker.run([_REHEARSAL], [[((1, 1), "B", bytes(1))]], 0, alone, False)
    os.close(discard)
    guards.guard.allows = None
    namespace.clear()


def _prepare_to_share() -> None:
    guards.install()
    reach.move_slots_to_dicts(np)
    reach.hazards(tuple(sorted(STATELESS_MODULES)))  # so that no worker need look
    for module in sys.modules.values():
        if isinstance(module, ModuleType) and module is not namespace.MODULE:
            vars(module).setdefault("__warningregistry__", {})  # or a warning would change it
    shared = [found for found in reach.attribute_dicts() if found is not namespace.NAMESPACE]
    _core.watch([*shared, namespace.BUILTINS])


if __name__ == "__main__":
    try:
        main(sys.argv[1], *map(int, sys.argv[2:]))
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)
    os._exit(0)  # there is nothing to tidy, and the caller is waiting
