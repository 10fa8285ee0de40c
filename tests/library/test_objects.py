"""`dsl.Objects` as a sequence."""

import pickle
from collections.abc import Sequence

import numpy as np
import pytest
from arcfast import dsl
from arcfast.operations import OPERATIONS

GRID = np.array([[1, 1, 0, 2], [0, 1, 0, 0], [3, 0, 0, 4], [3, 0, 0, 4]], np.uint8)
KINDS = next(each for each in OPERATIONS if each.name == "objects").parameters[1].choices


def test_it_is_a_sequence():
    things = dsl.objects(GRID)
    assert isinstance(things, Sequence) and len(things) == 4
    assert [(t.color, t.size, t.box) for t in things] == [
        (1, 3, (0, 0, 1, 1)),
        (2, 1, (0, 3, 0, 3)),
        (3, 2, (2, 0, 3, 0)),
        (4, 2, (2, 3, 3, 3)),
    ]
    np.testing.assert_array_equal(things[np.int64(-2)].mask, GRID == 3, strict=True)
    assert list(reversed(things)) == list(things[::-1]) == list(things)[::-1]
    assert things.index(things[2]) == 2 and things[0] not in things[1:]
    assert not dsl.objects([[0]])
    assert repr(things[1]) == "<Object: color 2, size 1, box (0, 3, 0, 3)>"
    for index, error in (4, IndexError), (-5, IndexError), ("0", TypeError), (1.0, TypeError):
        with pytest.raises(error):
            things[index]


@pytest.mark.parametrize("kind", KINDS)
def test_items_agree_with_the_operations_and_survive_pickling(kind):
    grid = np.random.default_rng(0).integers(0, 3, (7, 7))
    grid[3] = grid[:, 3] = 5
    grid[:3, :3] = 1  # a frame and a chunk
    things = dsl.aim(dsl.objects(grid, kind)[::-1], "outward")
    sizes = dsl.measure(things, "size")
    for index, thing in enumerate(things):
        assert np.array_equal(thing.mask, dsl.cells_of(dsl.nth(things, index)))
        assert thing.box == dsl.bounding_box(thing.mask, 1)
        assert set(sizes[thing.mask]) == {thing.size}
    loaded = pickle.loads(pickle.dumps(things))
    assert loaded == things != things[1:]
    assert dsl.rest(loaded[1:]) == dsl.rest(things[1:])


def test_operations_take_items_and_lists_of_them():
    things = dsl.objects(GRID)
    largest = max(things, key=lambda thing: thing.size)
    assert np.array_equal(dsl.cells_of(largest), GRID == 1)
    pairs = [pickle.loads(pickle.dumps(thing)) for thing in things if thing.size == 2]
    assert np.array_equal(dsl.cells_of(pairs), GRID > 2)
    with pytest.raises(ValueError, match="one cut of one grid"):
        dsl.cells_of([things[0], dsl.objects(GRID.T)[0]])
    with pytest.raises(ValueError, match="empty list"):
        dsl.cells_of([])
