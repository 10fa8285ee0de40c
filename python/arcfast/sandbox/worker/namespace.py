"""The module that programs and cells run in, and what makes it repeatable."""

import builtins
import functools
import random
import sys
import warnings
from types import ModuleType
from typing import Any

import numpy as np

from arcfast import _core, dsl
from arcfast.sandbox.allowed import DSL_NAMES
from arcfast.sandbox.worker.channel import printout

MODULE = ModuleType("program")
NAMESPACE = vars(MODULE)
BUILTINS = (
    vars(builtins) | {name: getattr(dsl, name) for name in DSL_NAMES} | {"np": np, "dsl": dsl}
)
RECURSION_LIMIT = 20_000  # a recursive flood fill of 128x128 cells goes 16,384 deep

_EMPTY = {"__name__": MODULE.__name__, "__builtins__": BUILTINS}
_SEED_BITS = 128
_seed = random.Random.seed


def prepare() -> None:
    """Once, in the fork server."""
    sys.modules[MODULE.__name__] = MODULE  # a dataclass looks its module up
    _core.zero_new_arrays()
    _core.number_definitions(NAMESPACE)
    for kind in (dsl.Object, dsl.Objects, functools.partial):
        _core.number_instances(kind)
    BUILTINS.update(__build_class__=_build_class, id=_id, print=_print)
    BUILTINS.update(exit=sys.exit, quit=sys.exit)  # the usual ones close standard input
    # A generator with no seed would ask the system for one.
    vars(np.random.bit_generator)["randbits"] = random.getrandbits
    random.Random.seed = _seed_from_zero  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    clear()
    seed()
    ignore_warnings()


def clear() -> None:
    NAMESPACE.clear()
    NAMESPACE.update(_EMPTY)
    _core.restart_numbers()
    sys.setrecursionlimit(RECURSION_LIMIT)


def seed() -> None:
    random.seed(0)
    np.random.seed(0)


def ignore_warnings() -> None:
    warnings.resetwarnings()
    warnings.simplefilter("ignore")


def _build_class(*arguments: Any, **options: Any) -> type:
    return _core.number_instances(builtins.__build_class__(*arguments, **options))


def _id(thing: object, /) -> int:
    # The memo that `copy.deepcopy` passes around is keyed by addresses.
    return (
        id(thing) if sys._getframe(1).f_code.co_name == "__deepcopy__" else _core.number_of(thing)
    )


def _print(*values: object, **options: Any) -> None:
    if printout.kept or "file" in options or sys.stdout is not printout:
        print(*values, **options)


def _seed_from_zero(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(self, random.getrandbits(_SEED_BITS) if a is None else a, version)
