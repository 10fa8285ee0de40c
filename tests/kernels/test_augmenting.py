"""`augment_batch` and `pad_batch`, against NumPy."""

import numpy as np
import pytest
from arcfast import dsl, kernels
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.references.geometry import TURNS
from tests.kernels.strategies import grids, quick

NAMES = ["none", "left_right", "up_down", "half", "transpose", "left", "right", "anti_transpose"]
GRID = np.array([[1, 2, 3], [4, 5, 0]], np.uint8)


def augmented(grid, turn, palette):
    grid = TURNS[NAMES[turn]](np.asarray(grid))
    result = grid.copy()
    for color, new in enumerate(palette):
        result[grid == color] = new
    return result


def padded(batch, height, width, fill):
    result = np.full((len(batch), height, width), fill)
    for frame, grid in zip(result, batch, strict=True):
        frame[: grid.shape[0], : grid.shape[1]] = grid
    return result


def changes(count, colors=10, highest=9):
    random = np.random.default_rng(count)
    return random.integers(0, 8, count), random.integers(0, highest + 1, (count, colors))


def test_turns_are_numbered_as_the_dsl_lists_them():
    turned = kernels.augment_batch([GRID] * 8, range(8))
    np.testing.assert_equal(turned, [dsl.turn(GRID, name) for name in NAMES])


@pytest.mark.parametrize("turn", range(8))
def test_every_shape_around_the_vector_widths(turn):
    random = np.random.default_rng(turn)
    sides = [0, 1, 2, 3, 5, 15, 16, 17, 30, 31, 32, 33, 65]
    batch = [random.integers(0, 20, (h, w), np.uint8) for h in sides for w in sides]
    turns, (_, palettes) = [turn] * len(batch), changes(len(batch), 11, 255)
    wanted = list(map(augmented, batch, turns, palettes))
    np.testing.assert_equal(kernels.augment_batch(batch, turns, palettes), wanted)
    for side in 3, 17, 30, 32, 65:
        fit = [i for i, grid in enumerate(batch) if max(grid.shape) <= side]
        found = kernels.pad_batch(
            [batch[i] for i in fit], side + 1, side, 77, [turn] * len(fit), palettes[fit]
        )
        assert found.dtype == np.uint8
        assert np.array_equal(found, padded([wanted[i] for i in fit], side + 1, side, 77))


@settings(quick)
@given(st.lists(grids(), max_size=4), st.integers(0, 16))
def test_any_dtype_and_layout(batch, colors):
    turns, palettes = changes(len(batch), colors, 1)
    wanted = list(map(augmented, batch, turns, palettes))
    for found, grid in zip(kernels.augment_batch(batch, turns, palettes), wanted, strict=True):
        assert found.dtype == grid.dtype.newbyteorder("=") and np.array_equal(found, grid)
    found = kernels.pad_batch(batch, 70, 70, -100, turns, palettes)
    assert found.dtype == np.int64 and np.array_equal(found, padded(wanted, 70, 70, -100))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_a_padded_stack_turns_whole_and_keeps_its_padding(dtype, threads):
    stack = kernels.pad_batch([GRID, GRID.T, [[7]]] * 4).astype(dtype)
    assert np.array_equal(stack[:2], padded([GRID, GRID.T], 30, 30, 10))
    turns, palettes = changes(len(stack))
    wanted = np.array(list(map(augmented, stack, turns, palettes)))
    many = [np.concatenate([each] * 400) for each in (stack, turns, palettes, wanted)]
    found = kernels.augment_batch(*many[:3], threads=threads)
    np.testing.assert_array_equal(found, many[3], strict=True)


def test_stacks_that_are_empty_or_not_square():
    assert kernels.pad_batch([], turns=[], palettes=[]).shape == (0, 30, 30)
    assert kernels.augment_batch(np.zeros((0, 2, 3), int), [], []).shape == (0, 2, 3)
    assert kernels.augment_batch(np.stack([GRID] * 2), [4, 7]).shape == (2, 3, 2)
    with pytest.raises(ValueError, match="differ in shape"):
        kernels.augment_batch(np.stack([GRID] * 2), [3, 4])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"height": 2, "turns": [0, 5]}, "grid 1: 3x2 does not fit in 2x30"),
        ({"width": -1}, "width must be from 0 to 1024"),
        ({"turns": [0]}, "2 grids and 1 turns"),
        ({"turns": [0, 8]}, "turns must be from 0 to 7"),
        ({"turns": [0, -1]}, "turns must be from 0 to 7"),
        ({"turns": [0.5, 1]}, "turns must hold integers"),
        ({"palettes": [0, 1]}, "palettes must have 2 dimensions"),
        ({"palettes": [[0], [256]]}, "from 0 to 255"),
        ({"palettes": [range(17)] * 2}, "at most 16"),
        ({"grids": [GRID, [[-1]]]}, "grid 1: the result needs the value -1"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kernels.pad_batch(**{"grids": [GRID, GRID], **options})
