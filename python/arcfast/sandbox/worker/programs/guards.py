"""Stops a program in a shared worker at a step that `static_check` could not foresee.

The worker just ends, and the caller runs that task again in a fork of its own.
"""

import abc
import operator
import os
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, NoReturn

from arcfast.sandbox.allowed import HARMLESS, RANDOM_NAMES, STATELESS_MODULES
from arcfast.sandbox.worker.namespace import BUILTINS, MODULE


class _Guard:
    __slots__ = ("allows",)  # not in a dict, since those are watched for changes

    def __init__(self) -> None:
        # Which names the running program may use. None if it has a fork of its own.
        self.allows: Callable[[set[str]], bool] | None = None


guard = _Guard()


def install() -> None:
    BUILTINS.update(__import__=_import, getattr=_getattr, vars=_vars)
    vars(operator).update(attrgetter=_attrgetter, methodcaller=_methodcaller)
    abc.ABCMeta.register = _register  # type: ignore[method-assign, assignment]


def exit_worker() -> NoReturn:
    os._exit(0)


class _Limited(ModuleType):
    """Stands for a module that keeps state, so that importing it without using it costs nothing."""

    def __getattr__(self, *_: object) -> NoReturn:
        exit_worker()

    __setattr__ = __delattr__ = __getattr__


@cache
def _limited(module: ModuleType) -> ModuleType:
    if module.__name__ in STATELESS_MODULES:
        return module
    limited = _Limited(module.__name__)
    for name in HARMLESS.get(module.__name__, frozenset()) & vars(module).keys():
        thing = vars(module)[name]
        vars(limited)[name] = _limited(thing) if isinstance(thing, ModuleType) else thing
    return limited


def _import(
    name: str, scope: Any = None, local: Any = None, names: Any = (), level: int = 0
) -> Any:
    module = __import__(name, scope, local, names, level)
    # A list comes from a library's native code, which imports through its caller's builtins.
    if guard.allows is None or type(names) is list:
        return module
    if name not in STATELESS_MODULES and name not in HARMLESS and "." in name:
        exit_worker()
    return _limited(module)


def _check(*paths: object) -> None:
    if guard.allows:
        names = set(".".join(map(str, paths)).split("."))
        if not (guard.allows(names) and RANDOM_NAMES.isdisjoint(names)):
            exit_worker()


def _getattr(thing: object, name: str, /, *default: object) -> Any:
    if type(thing).__module__ != MODULE.__name__ or name[:2] == "__":
        _check(name)
    return getattr(thing, name, *default)


def _vars(*things: object) -> dict[str, Any]:
    if not things:
        return sys._getframe(1).f_locals
    if type(things[0]).__module__ != MODULE.__name__:
        _check("__dict__")
    return vars(*things)


def _register(base: type, subclass: type, register: Any = abc.ABCMeta.register) -> Any:
    if guard.allows and MODULE.__name__ not in (base.__module__, subclass.__module__):
        exit_worker()
    return register(base, subclass)


def _attrgetter(*paths: str, make: Any = operator.attrgetter) -> Any:
    _check(*paths)
    return make(*paths)


def _methodcaller(name: str, /, *arguments: Any, **options: Any) -> Any:
    _check(name)
    return lambda thing: getattr(thing, name)(*arguments, **options)
