"""Fitness: one call, and batches from one grid to a million."""

import operator
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from arcfast import kernels
from arcfast.bench.case import Case, Contest, Rival, limit
from arcfast.bench.grids import LAYOUTS, Array, each, random_stack, real_pairs

# NumPy's temporaries are several times the size of the input.
_MOST_NUMPY_CELLS = 100_000_000

_STACKS: dict[str, Callable[[Array], Any]] = {
    **LAYOUTS,
    "int32": lambda stack: stack.astype(np.int32),
    "int64, transposed": lambda stack: stack.astype(np.int64).transpose(0, 2, 1),
    "int64, a window": lambda stack: np.pad(stack, 1).astype(np.int64)[1:-1, 1:-1, 1:-1],
    "every other row and column": lambda stack: stack.repeat(2, 1).repeat(2, 2)[:, ::2, ::2],
    "Fortran order": np.asfortranarray,
    "int64, Fortran order": lambda stack: np.asfortranarray(stack, np.int64),
}


def _reading(stack: Array) -> Rival:
    """For a strided stack, of all the memory that it spans, since memory comes in whole lines."""
    whole = stack if stack.flags.c_contiguous or stack.base is None else stack.base
    cells = np.frombuffer(whole.ravel("K"), np.uint64, whole.nbytes // 8)
    return limit("reading only", partial(np.maximum.reduce, cells))


def _batch(shape: tuple[int, int, int], layout: str, threads: int | None, _: ExitStack) -> Contest:
    from arcfast.bench import numba_forms, numpy_forms

    stack = random_stack(*shape)
    count, given, target = len(stack), _STACKS[layout](stack), stack[0].copy()

    def in_numba(loop: Callable[[Array, Array], Array]) -> Array:
        return loop(np.asarray(given).reshape(count, -1), target.ravel())

    rivals = [
        Rival("Numba", partial(in_numba, loop))
        for loop in (numba_forms.fitness_loop, numba_forms.fitness_narrow_loop)
    ]
    if stack.size <= _MOST_NUMPY_CELLS:
        rivals.append(Rival("NumPy", lambda: numpy_forms.fitness_batch(np.asarray(given), target)))
    if count == 1:
        rivals.append(limit("an empty call", lambda: operator.is_(given, target)))
    elif target.nbytes < np.float64().nbytes:
        rivals.append(limit("writing the scores", partial(np.full, count, 0.5)))
    elif layout != "lists":
        rivals.append(_reading(given))
    return Contest(lambda: kernels.fitness_batch(given, target, threads=threads), rivals, count)


def _one_call(layout: str, _: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    convert = LAYOUTS[layout]
    pairs = [(convert(given), convert(wanted)) for given, wanted in real_pairs()]
    call = "fitness(array(a), array(b))" if layout == "lists" else "fitness(a, b)"
    theirs = each("a, b", pairs, call, {"fitness": numpy_forms.fitness, "array": np.array})
    ours = each("a, b", pairs, "fitness(a, b)", vars(kernels))
    empty = limit("an empty call", each("a, b", pairs, "is_(a, b)", vars(operator)))
    return Contest(ours, [Rival("NumPy", theirs), empty], len(pairs))


def _batch_case(shape: tuple[int, int, int], layout: str = "uint8", *, main: bool = False) -> Case:
    data = "{:,} of {}x{}, {}".format(*shape, layout)
    return Case("Batched fitness", data, partial(_batch, shape, layout, 1), main=main)


def cases() -> Iterator[Case]:
    in_cache, in_memory = (400, 30, 30), (400_000, 30, 30)
    for layout in _STACKS:
        yield _batch_case(in_cache, layout, main=layout in ("uint8", "int64"))
    yield _batch_case(in_memory, main=True)
    every_core = partial(_batch, in_memory, "uint8", None)
    yield Case("Batched fitness", "400,000 of 30x30, uint8, every core", every_core)
    yield _batch_case((40_000, 30, 30), "int64")
    for shape in (1, 30, 30), (1_000_000, 1, 1), (1_000_000, 3, 3), (1_000_000, 7, 9):
        yield _batch_case(shape)
    for layout in LAYOUTS:
        prepare = partial(_one_call, layout)
        yield Case("One fitness call", f"ARC-AGI-1, {layout}", prepare, main=layout == "uint8")
