"""What `help(name)` prints."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from arcfast import dsl
from arcfast.operations import OPERATIONS
from arcfast.sandbox.worker.namespace import BUILTINS, NAMESPACE


def print_description(name: object) -> None:
    """`name` is the thing to describe, or a dotted path to it."""
    thing: Any = _look_up(name) if isinstance(name, str) else name
    if operation := next((each for each in OPERATIONS if each.function is thing), None):
        print(operation.signature)
    else:
        with suppress(AttributeError, TypeError, ValueError):
            parameters = inspect.signature(thing).parameters.values()
            plain = (str(each.replace(annotation=each.empty)) for each in parameters)
            print(f"{thing.__name__}({', '.join(plain)})")
    print(inspect.getdoc(thing) or "It has no description.")
    kind = thing if isinstance(thing, type) else type(thing)
    if kind in (dsl.Object, dsl.Objects):
        print(*_attributes(kind), sep="\n")


def _attributes(kind: type) -> Iterator[str]:
    for name, attribute in vars(kind).items():
        if not name.startswith("_"):
            summary = (inspect.getdoc(attribute) or "").partition("\n")[0]
            yield f"  .{name}  {summary}".rstrip()


def _look_up(path: str) -> Any:
    """An operation comes before a variable that has taken its name."""
    first, *rest = path.split(".")
    scope = next((names for names in (BUILTINS, NAMESPACE, vars(dsl)) if first in names), None)
    if scope is None:
        raise NameError(f"there is no {first!r}; help() lists the names")
    thing = scope[first]
    for name in rest:
        thing = getattr(thing, name)
    return thing
