"""In the worker: the module that programs and cells run in, and what makes it repeatable."""

import builtins
import operator
import os
import random
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from arcfast import _core, dsl
from arcfast.sandbox.allowed import DSL_NAMES, RANDOM_NAMES

MODULE = ModuleType("program")
NAMESPACE = vars(MODULE)
BUILTINS = (
    vars(builtins) | {name: getattr(dsl, name) for name in DSL_NAMES} | {"np": np, "dsl": dsl}
)
RECURSION_LIMIT = 20_000  # a recursive flood fill of 128x128 cells goes 16,384 deep

_EMPTY = {"__name__": MODULE.__name__, "__builtins__": BUILTINS}
_SEED_BITS = 128
_seed = random.Random.seed


class _Rules:
    """What the builtins below need to know of the program that is running."""

    __slots__ = ("allows", "printing")

    def __init__(self) -> None:
        self.allows: Callable[[set[str]], bool] | None = None  # None: it has its own fork
        self.printing = False


rules = _Rules()


def prepare() -> None:
    """Once, in the parent."""
    sys.modules[MODULE.__name__] = MODULE  # a dataclass looks its module up
    _core.zero_new_arrays()
    _core.number_functions(NAMESPACE)
    BUILTINS.update(
        __build_class__=_build_class, id=_id, print=_print, getattr=_getattr, vars=_vars
    )
    BUILTINS.update(exit=sys.exit, quit=sys.exit)  # the usual ones close standard input
    vars(operator).update(attrgetter=_attrgetter, methodcaller=_methodcaller)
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


def leave() -> None:
    """Ends a shared worker. The caller then runs the unfinished task in a fork of its own."""
    os._exit(0)


def _check(*paths: object) -> None:
    """For names that the program works out as it runs."""
    if rules.allows:
        names = set(".".join(map(str, paths)).split("."))
        if not (rules.allows(names) and RANDOM_NAMES.isdisjoint(names)):
            leave()


def _getattr(thing: object, name: str, /, *default: object) -> Any:
    _check(name)
    return getattr(thing, name, *default)


def _vars(*things: object) -> dict[str, Any]:
    if not things:
        return sys._getframe(1).f_locals
    if type(things[0]).__module__ != MODULE.__name__:
        _check("__dict__")
    return vars(*things)


def _attrgetter(*paths: str, make: Any = operator.attrgetter) -> Any:
    _check(*paths)
    return make(*paths)


def _methodcaller(name: str, /, *arguments: Any, **options: Any) -> Any:
    _check(name)
    return lambda thing: getattr(thing, name)(*arguments, **options)


def _build_class(*arguments: Any, **options: Any) -> type:
    return _core.number_instances(builtins.__build_class__(*arguments, **options))


def _id(thing: object, /) -> int:
    # The memo that `copy.deepcopy` passes around is keyed by addresses.
    return (
        id(thing) if sys._getframe(1).f_code.co_name == "__deepcopy__" else _core.number_of(thing)
    )


def _print(*values: object, **options: Any) -> None:
    if rules.printing or "file" in options:
        print(*values, **options)


def _seed_from_zero(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(self, random.getrandbits(_SEED_BITS) if a is None else a, version)
