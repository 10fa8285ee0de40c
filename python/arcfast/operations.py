"""The operation table as data, for the sandbox's namespace, prompts, the stub and the docs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from arcfast import _core


class Parameter(NamedTuple):
    name: str
    type: str
    """A name from cpp/ops/table/value.hpp, such as "Grid", "Mask" or "Color"."""
    default: str | None
    """As Python source, or None if the argument is required."""
    choices: tuple[str, ...]
    meanings: tuple[str, ...]
    """A sentence for each choice."""


class Operation(NamedTuple):
    name: str
    function: Callable[..., Any]
    parameters: tuple[Parameter, ...]
    result: str
    cost: float
    """Bits of description length; 0 keeps it out of native programs."""
    description: str
    classic: bool
    """Whether it is one of the 23 that take any integers, not just colours."""

    @property
    def signature(self) -> str:
        """Such as `rotate(grid, n=1)`."""
        parts = (p.name if p.default is None else f"{p.name}={p.default}" for p in self.parameters)
        return f"{self.name}({', '.join(parts)})"


OPERATIONS = tuple(
    Operation._make((name, function, tuple(map(Parameter._make, parameters)), *rest))
    for name, function, parameters, *rest in _core.OPERATIONS
)
