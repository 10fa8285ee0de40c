"""Every bound class pickles and copies, or raises. Nothing may end the interpreter."""

import copy
import pickle
from functools import partial

import pytest
from arcfast import _core, dsl, programs

GRID = [[1, 0, 2], [1, 0, 0]]
THINGS = dsl.aim(dsl.objects(GRID), "down")
VALUES = {
    _core.Program: programs.parse("fill(grid, grid == 1, 4)"),
    _core.Objects: THINGS,
    _core.Object: THINGS[1],
}
CLASSES = [each for each in vars(_core).values() if isinstance(each, type)]


def through_pickle(protocol, value):
    return pickle.loads(pickle.dumps(value, protocol))


COPIERS = [copy.copy, copy.deepcopy]
COPIERS += [partial(through_pickle, protocol) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_is_equal_or_refused(copier):
    for value in *VALUES.values(), programs.Program(), THINGS[:0]:
        assert {copier(value)} == {value}
    with pytest.raises(TypeError, match="cannot pickle or copy"):
        copier(_core.Breeder([GRID], [GRID], [GRID], 0.2, 0.3, 0.5, 0))


@pytest.mark.parametrize("kind", CLASSES)
def test_an_instance_without_a_value_raises(kind):
    hollow = kind.__new__(kind)
    uses = [*COPIERS, dsl.cells_of, lambda x: dsl.cells_of([x]), lambda x: programs.run([x], [])]
    uses += [partial(programs.Program.call, "flip"), lambda x: programs.score([x], [])]
    uses += [member.fget for member in vars(kind).values() if isinstance(member, property)]
    if kind in VALUES:
        uses += [repr, hash, len, VALUES[kind].__eq__]
    for use in uses:
        with pytest.raises(TypeError):
            use(hollow)


@pytest.mark.parametrize("kind", CLASSES)
def test_no_value_can_change_its_class(kind):
    with pytest.raises(TypeError):
        kind.__new__(kind).__class__ = next(other for other in CLASSES if other is not kind)


def test_a_subclass_that_skips_init_raises():
    class Mine(programs.Program):
        pass

    assert Mine().run(GRID).tolist() == GRID
    with pytest.raises(TypeError, match="__new__"):
        Mine.__new__(Mine).run(GRID)


def test_damaged_objects_are_refused():
    grid, background, owners, members = THINGS.__getstate__()
    for state in (
        (grid, 10, owners, members),
        (grid, background, owners[:1], members),
        (grid, background, owners + 2**30, members),
        (grid, background, owners, [(2, 0)]),
        (grid, background, owners, [(-1, 0)]),
    ):
        with pytest.raises((ValueError, IndexError)):
            dsl.Objects.__new__(dsl.Objects).__setstate__(state)
