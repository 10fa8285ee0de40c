"""Batched fitness in Numba, for (N, cells) predictions of the target's shape and colours 0-9.

Numba compiles for the very processor that it runs on, so these use its widest vectors.
"""

from typing import Any

import numpy as np
from numba import njit

from arcfast.bench.grids import Array


@njit(inline="always")
def _count_bits(bits: Any) -> int:
    count = 0
    for color in range(10):
        count += bits >> color & 1
    return count


@njit(inline="always")
def _scan(cells: Array, target: Array) -> tuple[int, int]:
    matches = palette = 0
    for i in range(len(cells)):
        matches += cells[i] == target[i]
        palette |= 1 << cells[i]
    return matches, palette


@njit(inline="always")
def _scan_narrow(cells: Array, target: Array) -> tuple[Any, Any]:
    """Casts every step to 16 bits, which puts four times as many cells in a vector."""
    matches = palette = np.uint16(0)
    for i in range(len(cells)):
        matches = np.uint16(matches + np.uint16(cells[i] == target[i]))
        palette = np.uint16(palette | np.uint16(np.uint16(1) << np.uint16(cells[i] & 15)))
    return matches, palette


def _batched(scan: Any) -> Any:
    @njit(error_model="numpy")
    def fitness(predictions: Array, target: Array) -> Array:
        _, wanted = scan(target, target)
        scores = np.empty(len(predictions))
        for n in range(len(predictions)):
            matches, found = scan(predictions[n], target)
            color = _count_bits(found & wanted) / _count_bits(found | wanted)
            scores[n] = 0.2 + 0.3 * color + 0.5 * matches / len(target)
        return scores

    return fitness


fitness_loop = _batched(_scan)
fitness_narrow_loop = _batched(_scan_narrow)
