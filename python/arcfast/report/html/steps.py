"""The value of each named step of a native program, as a task's page draws it."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcfast import dsl, programs
from arcfast.tasks import Grid

# A drawing is a character a cell: "0" and those after it for its shades, and the one before for
# an empty cell.
_FIRST_SHADE = ord("0")
_MOST_SHADES = 40


def step_drawings(source: str, grids: Mapping[str, Grid]) -> list[tuple[str, list[object]]]:
    """For each titled input, every step. Empty for other Python, which is never run here."""
    if " = " not in source:  # it has no named steps, so it need not be parsed
        return []
    try:
        program = programs.parse(source)
    except (ValueError, TypeError):
        return []
    return [
        (title, [{"name": name} | _drawing(name, value) for name, value in steps.items()])
        for title, grid in grids.items()
        if (steps := program.steps(grid))
    ]


def _drawing(name: str, value: Any) -> dict[str, object]:
    if isinstance(value, dsl.Objects):
        return _objects(value)
    if not isinstance(value, np.ndarray):
        return {"text": "fails" if value is None else str(value)}
    if not value.size:
        return {"text": "no cells"}
    if value.dtype == bool:
        return {"kind": "mask", "grid": _cells(np.where(value, 0, -1)), "count": value.sum()}
    if name.startswith("values"):  # as the printer names measures, whose type layers share
        return _measure(value)
    return {"kind": "colors", "grid": _cells(value)}


def _objects(things: dsl.Objects) -> dict[str, object]:
    if not things:
        return {"text": "no objects"}
    shades = np.full(things[0].mask.shape, -1)
    for index, thing in enumerate(things):
        shades[thing.mask] = index % _MOST_SHADES
    return {"kind": "objects", "grid": _cells(shades), "count": len(things)}


def _measure(values: NDArray[Any]) -> dict[str, object]:
    """Shaded by rank, so that close values differ. `levels` has the least value of each shade."""
    levels = np.unique(values[values >= 0])
    most = int(values.max())
    levels = levels[:: max(1, math.ceil(len(levels) / _MOST_SHADES))]
    shades = np.searchsorted(levels, values, side="right") - 1
    return {"kind": "measure", "grid": _cells(shades), "levels": levels.tolist(), "most": most}


def _cells(shades: NDArray[Any]) -> tuple[int, str]:
    return shades.shape[1], (shades + _FIRST_SHADE).astype(np.uint8).tobytes().decode()
