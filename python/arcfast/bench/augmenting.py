"""Turning, recolouring and padding batches of real grids."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import numpy as np

from arcfast import kernels
from arcfast.bench.case import Case, Contest, Rival, limit
from arcfast.bench.grids import LAYOUTS, Array, real_grids

_COPIES = 4  # of each grid, which makes the order of turns too long for branch prediction


def _batch(source: str) -> tuple[list[Array], Array, Array]:
    grids, random = real_grids(source) * _COPIES, np.random.default_rng(0)
    palettes = random.permuted(np.tile(np.arange(10, dtype=np.uint8), (len(grids), 1)), axis=1)
    return grids, random.integers(0, 8, len(grids)), palettes


def _from_list(source: str, layout: str, _: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    grids, turns, palettes = _batch(source)
    grids = list(map(LAYOUTS[layout], grids))
    ours = partial(kernels.pad_batch, grids, turns=turns, palettes=palettes, threads=1)
    theirs = Rival("NumPy", partial(numpy_forms.augment_and_pad, grids, turns, palettes))
    return Contest(ours, [theirs, limit("copying only", ours().copy)], len(grids))


def _only_padding(_: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    grids = real_grids() * _COPIES
    ours = partial(kernels.pad_batch, grids, threads=1)
    theirs = Rival("NumPy", partial(numpy_forms.pad_batch, grids))
    return Contest(ours, [theirs, limit("copying only", ours().copy)], len(grids))


def _from_stack(_: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    grids, turns, palettes = _batch("arc1/train")
    stack = kernels.pad_batch(grids)
    forms = numpy_forms.augment_each, numpy_forms.augment_by_turn
    rivals = [Rival("NumPy", partial(form, stack, turns, palettes)) for form in forms]
    ours = partial(kernels.augment_batch, stack, turns, palettes, threads=1)
    return Contest(ours, [*rivals, limit("copying only", stack.copy)], len(grids))


def cases() -> Iterator[Case]:
    work = "Turn, recolour and pad"
    yield Case(work, "ARC-AGI-1", partial(_from_list, "arc1/train", "uint8"), main=True)
    yield Case(work, "ARC-AGI-2", partial(_from_list, "arc2/eval", "uint8"))
    yield Case(work, "ARC-AGI-1, int64", partial(_from_list, "arc1/train", "int64"))
    yield Case("pad_batch", "ARC-AGI-1", _only_padding)
    yield Case("augment_batch", "ARC-AGI-1, padded to 30x30", _from_stack, main=True)
