"""Fitness: one call, and batches from one grid to a million."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from arcfast import kernels
from arcfast.bench.case import Case, Contest, Rival, limit
from arcfast.bench.grids import LAYOUTS, Array, each, random_stack, real_pairs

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


def _in_cache(_: ExitStack) -> Contest:
    from arcfast.bench import numba_forms, numpy_forms

    stack = random_stack(400, 30, 30)
    target, flat = stack[0].copy(), stack.reshape(400, -1)
    rivals = [
        Rival("NumPy", partial(numpy_forms.fitness_batch, stack, target)),
        Rival("Numba loop", partial(numba_forms.fitness_loop, flat, target.ravel())),
        Rival("Numba, 16-bit", partial(numba_forms.fitness_narrow_loop, flat, target.ravel())),
        _reading(stack),
    ]
    return Contest(partial(kernels.fitness_batch, stack, target, threads=1), rivals, len(stack))


def _in_memory(threads: int | None, _: ExitStack) -> Contest:
    from arcfast.bench import numba_forms

    stack = random_stack(400_000, 30, 30)
    target, flat = stack[0].copy(), stack.reshape(len(stack), -1)
    rivals = [
        Rival("Numba, 16-bit", partial(numba_forms.fitness_narrow_loop, flat, target.ravel())),
        _reading(stack),
    ]
    ours = partial(kernels.fitness_batch, stack, target, threads=threads)
    return Contest(ours, rivals, len(stack))


def _batch(count: int, height: int, width: int, layout: str, _: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    stack = random_stack(count, height, width)
    given, target = _STACKS[layout](stack), stack[0].copy()
    theirs = Rival("NumPy", lambda: numpy_forms.fitness_batch(np.asarray(given), target))
    rivals = [theirs]
    if stack[0].nbytes < np.float64().nbytes:
        rivals.append(limit("writing the scores", partial(np.full, count, 0.5)))
    elif layout != "lists" and count > 1:
        rivals.append(_reading(given))
    return Contest(lambda: kernels.fitness_batch(given, target, threads=1), rivals, count)


def _one_call(layout: str, _: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    convert = LAYOUTS[layout]
    pairs = [(convert(given), convert(wanted)) for given, wanted in real_pairs()]
    call = "fitness(array(a), array(b))" if layout == "lists" else "fitness(a, b)"
    theirs = each("a, b", pairs, call, {"fitness": numpy_forms.fitness, "array": np.array})
    ours = each("a, b", pairs, "fitness(a, b)", vars(kernels))
    return Contest(ours, [Rival("NumPy", theirs)], len(pairs))


def cases() -> Iterator[Case]:
    work = "Batched fitness"
    yield Case(work, "400 of 30x30, in cache", _in_cache)
    yield Case(work, "400,000 of 30x30", partial(_in_memory, 1))
    yield Case(work, "400,000 of 30x30, every core", partial(_in_memory, None))
    for count, height, width, layout in (
        (1, 30, 30, "uint8"),
        (1_000_000, 1, 1, "uint8"),
        (1_000_000, 3, 3, "uint8"),
        (1_000_000, 7, 9, "uint8"),
        (40_000, 30, 30, "int64"),
        *((400, 30, 30, layout) for layout in _STACKS if layout != "uint8"),
    ):
        data = f"{count:,} of {height}x{width}, {layout}"
        yield Case(work, data, partial(_batch, count, height, width, layout))
    for layout in LAYOUTS:
        yield Case("One fitness call", f"ARC-AGI-1, {layout}", partial(_one_call, layout))
