"""Reads what a cell passes to its tools: grids, pairs and collections of them, in any form."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcfast import dsl
from arcfast.sandbox.worker.results import ContractError, as_grid
from arcfast.tasks import MAX_SIDE, Grid


class _Pair(NamedTuple):
    input: NDArray[np.int64]
    output: NDArray[np.int64]


class Example(_Pair):
    """Also indexed by "input" and "output", as in a task's file."""

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key) if isinstance(key, str) else super().__getitem__(key)


def grid_argument(value: Any, place: str) -> Grid:
    try:
        return as_grid(value)
    except ContractError as reason:
        problem = str(reason).replace("transform returned", "it is").replace("the result", "it")
        raise ValueError(f"{place}: {problem}") from None


def pair_argument(pair: Any, place: str) -> tuple[Grid, Grid]:
    sides = (pair["input"], pair["output"]) if isinstance(pair, dict) else pair
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise ValueError(f"{place} must be an (input, output) pair")
    return grid_argument(sides[0], f"{place}'s input"), grid_argument(sides[1], f"{place}'s output")


def as_table(value: Any) -> NDArray[Any] | None:
    """The value as a 2-D array of numbers, if it is one."""
    with suppress(ValueError):
        if (array := np.asarray(value)).ndim == 2 and array.dtype.kind in "biuf":
            return array
    return None


def grids_in(value: Any, title: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, Example):
        value = value._asdict()
    if isinstance(value, dsl.Object):
        yield title, value.mask
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from grids_in(item, f"{title} {key}".lstrip())
    elif not isinstance(value, dsl.Objects) and (table := as_table(value)) is not None:
        if not table.size or max(table.shape) > MAX_SIDE:
            raise ValueError(f"show needs sides from 1 to {MAX_SIDE}, not the shape {table.shape}")
        yield title, table
    elif isinstance(value, list | tuple | dsl.Objects) or np.ndim(value):
        for index, item in enumerate(value):
            yield from grids_in(item, f"{title}[{index}]")
    else:
        raise TypeError("show takes 2-D grids, or lists of them; use print for anything else")
