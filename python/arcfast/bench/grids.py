"""The grids that kernels are timed on, and a loop that calls one expression on each."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arcfast.bench.case import Run
from arcfast.tasks import load_tasks

Array: TypeAlias = NDArray[Any]


@cache
def real_pairs(source: str = "arc1/train") -> list[tuple[Array, Array]]:
    """The inputs and outputs of a set's examples."""
    examples = (example for task in load_tasks(source) for example in task.examples)
    return [(given.copy(), wanted.copy()) for given, wanted in examples]


def real_grids(source: str = "arc1/train") -> list[Array]:
    return [given for given, _ in real_pairs(source)]


def random_stack(count: int, height: int, width: int) -> Array:
    """Random colours. Up to 1,000 grids differ, and then they repeat."""
    distinct = np.random.default_rng(0).integers(0, 10, (min(count, 1000), height, width), np.uint8)
    return np.resize(distinct, (count, height, width))


def blocky_grids(count: int, height: int, width: int) -> list[Array]:
    """Rectangles of colour on black, as in a task."""
    random = np.random.default_rng(0)
    grids = [np.zeros((height, width), np.uint8) for _ in range(count)]
    for grid in grids:
        for _ in range(1 + height * width // 80):
            top, left, tall, wide, color = random.integers(0, (height, width, 6, 6, 10))
            grid[top : top + tall + 1, left : left + wide + 1] = color
    return grids


def strided(grid: Array) -> Array:
    """The same cells, as every other column of a wider array."""
    return grid.repeat(2, axis=-1)[..., ::2]


LAYOUTS: dict[str, Callable[[Array], Any]] = {
    "uint8": lambda grid: grid,
    "int64": lambda grid: grid.astype(np.int64),
    "strided": strided,
    "lists": lambda grid: grid.tolist(),
}


def each(variables: str, items: Sequence[Any], expression: str, names: Mapping[str, Any]) -> Run:
    """Evaluates `expression` for each item and drops the result, as `timeit` would.

    Compiling it into the loop spares a one-line NumPy form the cost of a function call. For the
    check, the run returns a generator that computes the results again.
    """
    scope = {**names, "items": items}
    exec(
        "def run():\n"
        f"    for {variables} in items: {expression}\n"
        f"    return ({expression} for {variables} in items)",
        scope,
    )
    run: Run = scope["run"]
    return run
