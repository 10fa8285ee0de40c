"""`arcfast.augment`."""

import pickle

import arcfast
import numpy as np
import pytest

GRIDS = [np.random.default_rng(n).integers(0, 10, (3 + n, 9)).tolist() for n in range(9)]
TASK = {
    "train": [{"input": GRIDS[n], "output": GRIDS[n + 1]} for n in (0, 2, 4)],
    "test": [{"input": GRIDS[6]}, {"input": GRIDS[7], "output": GRIDS[8]}],
}


def changes(copies):
    return [(copy.turn, copy.palette, copy.order) for copy in copies]


def test_undo_gives_the_original_back():
    for copy in pickle.loads(pickle.dumps(arcfast.augment(TASK, 24))):
        changed = copy.task.to_dict()
        pairs = [TASK["train"][index] for index in copy.order] + TASK["test"]
        undone = [
            {key: copy.undo(grid).tolist() for key, grid in pair.items()}
            for pair in changed["train"] + changed["test"]
        ]
        assert undone == pairs != changed["train"] + changed["test"]


def test_copies_vary_in_every_way():
    copies = arcfast.augment(TASK, 64)
    turns, palettes, orders = zip(*changes(copies), strict=True)
    assert sorted(turns[:8]) == sorted(turns[8:16]) == list(range(8))
    assert len(set(palettes)) > 60 and len(set(orders)) == 6
    assert {palette[0] for palette in palettes} == {0}
    assert len({copy.task.id for copy in copies}) == 64
    assert not copies[0].task.test_inputs[0].flags.writeable
    assert len({copy.palette[0] for copy in arcfast.augment(TASK, 99, fixed_colors=())}) == 10
    assert arcfast.augment(TASK, 1, fixed_colors=range(10))[0].palette == tuple(range(10))


def test_the_seed_decides_and_a_larger_count_adds():
    first = changes(arcfast.augment(TASK, 11, seed=3))
    assert first == changes(arcfast.augment(arcfast.Task.from_dict(TASK), 30, seed=3))[:11]
    assert first != changes(arcfast.augment(TASK, 11, seed=4))
    assert arcfast.augment(TASK, 0) == []


@pytest.mark.parametrize("options", [{"count": -1}, {"seed": -1}, {"fixed_colors": [10]}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(arcfast.InputError, match=next(iter(options))):
        arcfast.augment(TASK, **{"count": 1, **options})
