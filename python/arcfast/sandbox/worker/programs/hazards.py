"""Finds, by looking through a module, the ways in which a program could change it for the next."""

import gc
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

from arcfast.sandbox.allowed import HARMLESS, STATEFUL, STATELESS_MODULES

_IMPORT_LISTS_KEPT = 256
_MUTABLE = ("__setitem__", "__iadd__", "__ior__", "__next__")
_IMMUTABLE_TYPE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_VALUES = (str, bytes, int, float, complex, tuple, frozenset, type)


@lru_cache(_IMPORT_LISTS_KEPT)
def hazardous_names(imports: tuple[str, ...]) -> frozenset[str]:
    """The names by which a program with these imports could reach state that lasts."""
    # `guards` sees to the other modules. An import of a package may lead to any module in it.
    packages = {name.partition(".")[0] for name in ("numpy", "arcfast", *imports)}
    waiting = [name for name in STATELESS_MODULES if name.partition(".")[0] in packages]
    seen, hazards = set(), set(STATEFUL)
    for name in waiting:
        if name in sys.modules and name not in seen:
            seen.add(name)
            names, inner = _hazards_within(name)
            hazards |= names
            waiting += inner
    return frozenset(hazards)


def attribute_dicts() -> list[dict[str, Any]]:
    """The dicts of every module, and of what a program can reach through the stateless ones."""
    things: list[object] = [*sys.modules.values()]
    for name in STATELESS_MODULES & sys.modules.keys():
        things += (thing for _, thing in _walk(sys.modules[name]))
    return list({id(each): each for each in map(_attributes, things) if each is not None}.values())


def move_slots_to_dicts(module: ModuleType) -> None:
    """Only dicts can be watched, and a few objects, such as `np.r_`, keep settings in slots."""
    for name, thing in list(vars(module).items()):
        kind = type(thing)
        slots = [slot for base in kind.__mro__ for slot in vars(base).get("__slots__", ())]
        if slots and not name.startswith("_"):
            twin = type(kind.__name__, (kind,), {slot: getattr(thing, slot) for slot in slots})
            setattr(module, name, object.__new__(twin))


@cache
def _hazards_within(name: str) -> tuple[set[str], list[str]]:
    """Also gives the modules that a program may go on to from this one."""
    module, onward = sys.modules[name], []
    if name in STATELESS_MODULES:
        hazards = {key for key in vars(module) if key.startswith("_") and key != "_"}
        hazards |= {key for key, thing in _walk(module) if _is_mutable(thing)}
    else:
        hazards = vars(module).keys() - HARMLESS[name]
    for key, thing in vars(module).items():
        if isinstance(thing, ModuleType):
            inner = thing.__name__
            if inner in STATELESS_MODULES or (inner in HARMLESS and inner == f"{name}.{key}"):
                onward.append(inner)
            elif key not in HARMLESS.get(name, ()):
                hazards.add(key)
    return {key for key in hazards if not key.startswith("__")}, onward


def _walk(module: ModuleType) -> Iterator[tuple[str, object]]:
    """What the module's public names lead to, with the last name on the way there."""
    waiting = [(key, thing) for key, thing in vars(module).items() if not key.startswith("_")]
    seen = set()
    while waiting:
        key, thing = waiting.pop()
        yield key, thing
        if id(thing) in seen or isinstance(thing, ModuleType) or _is_mutable(thing):
            continue
        seen.add(id(thing))
        if attributes := _attributes(thing):
            waiting += (pair for pair in attributes.items() if not pair[0].startswith("__"))
            bases = thing.__mro__[1:] if isinstance(thing, type) else ()
            waiting += ((key, kind) for kind in (*bases, type(thing)))


def _attributes(thing: object) -> dict[str, Any] | None:
    """The dict that an assignment to one of its attributes would change."""
    if isinstance(thing, type):
        return None if thing.__flags__ & _IMMUTABLE_TYPE else gc.get_referents(vars(thing))[0]
    return getattr(thing, "__dict__", None) if type(thing).__dictoffset__ else None


def _is_mutable(thing: object) -> bool:
    kind: type = type(thing)
    return _has_mutable_instances(kind)


@cache
def _has_mutable_instances(kind: type) -> bool:
    return not issubclass(kind, _VALUES) and any(hasattr(kind, method) for method in _MUTABLE)
