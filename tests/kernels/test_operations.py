"""The table as a whole, and each classic operation against its reference in every dtype."""

import inspect
import pickle

import numpy as np
import pytest
from arcfast import dsl
from arcfast.operations import OPERATIONS
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.references import REFERENCES
from tests.kernels.strategies import grids, quick, shapes, value_range

CLASSIC = [operation for operation in OPERATIONS if operation.classic]
PAINTED = {"fill", "to_color", "new_color", "fill_color"}

small = st.integers(0, 3)
integers = st.one_of(
    small, small, st.integers(-12, 35), st.sampled_from([1025, 2**31, 2**63 - 1, -(2**63)])
)
colors = st.one_of(small, st.integers(0, 9), st.sampled_from([-1, 255, 256, -129, 2**63 - 1]))


def each(operations):
    return pytest.mark.parametrize("operation", operations, ids=lambda operation: operation.name)


@st.composite
def arguments(draw, operation):
    shape = draw(shapes)
    by_type = {
        "Grid": grids(st.just(shape)),
        "Mask": grids(st.just(shape)),
        "Int": integers,
        "Color": colors,
    }
    drawn = {}
    for name, kind, default, choices, _ in operation.parameters:
        values = st.sampled_from(choices) if choices else by_type[kind]
        if default is None or draw(st.integers(0, 3)):
            drawn[name] = draw(values | st.none() if default == "None" else values)
    return drawn


def as_dtype(result, dtype):
    """The reference's result in the dtype that the operation owes, unless that would wrap."""
    if isinstance(result, np.ndarray):
        require_fits(result.ravel().tolist(), dtype)
        return result.astype(dtype)
    if isinstance(result, list):
        return [{**thing, "subgrid": as_dtype(thing["subgrid"], dtype)} for thing in result]
    return result


def require_fits(values, dtype):
    low, high = value_range(dtype)
    if values and not low <= min(values) <= max(values) <= high:
        raise ValueError


def expected(operation, drawn):
    dtype = np.asarray(next(iter(drawn.values()))).dtype.newbyteorder("=")
    require_fits([value for name, value in drawn.items() if name in PAINTED], dtype)
    wide = {name: np.array(v, np.int64) if np.ndim(v) else v for name, v in drawn.items()}
    return as_dtype(REFERENCES[operation.name](**wide), dtype)


def assert_identical(actual, wanted):
    assert type(actual) is type(wanted)
    if isinstance(wanted, np.ndarray):
        np.testing.assert_array_equal(actual, wanted, strict=True)
        assert actual.flags.c_contiguous and actual.flags.writeable
    elif isinstance(wanted, dict):
        assert_identical(list(actual.items()), list(wanted.items()))
    elif isinstance(wanted, list | tuple):
        for pair in zip(actual, wanted, strict=True):
            assert_identical(*pair)
    else:
        assert actual == wanted


@each(CLASSIC)
@settings(quick)
@given(data=st.data())
def test_agrees_with_its_reference(operation, data):
    drawn = data.draw(arguments(operation))
    before = pickle.dumps(drawn)
    try:
        wanted = expected(operation, drawn)
    except ValueError:
        with pytest.raises(ValueError):
            operation.function(**drawn)
        return
    actual = operation.function(**drawn)
    assert_identical(actual, wanted)
    assert pickle.dumps(drawn) == before
    if isinstance(actual, np.ndarray):
        assert not any(np.may_share_memory(actual, value) for value in drawn.values())


def test_every_operation_has_a_reference_with_its_signature():
    assert len(CLASSIC) == 23
    signatures = {name: inspect.signature(function) for name, function in REFERENCES.items()}
    assert signatures == {each.name: inspect.signature(each.function) for each in OPERATIONS}


def test_the_module_has_every_operation_once_and_each_pickles():
    assert dsl.__all__ == [operation.name for operation in OPERATIONS]
    for operation in OPERATIONS:
        assert pickle.loads(pickle.dumps(operation.function)) is getattr(dsl, operation.name)
        assert operation.signature == operation.name + str(inspect.signature(operation.function))


@each(CLASSIC)
@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_large_grids(operation, dtype):
    random = np.random.default_rng(0)
    grid = random.integers(0, 3, (29, 25), dtype).repeat(5, 0).repeat(3, 1)
    usual = {"Grid": grid, "Mask": grid[::-1], "Int": 2, "Color": 1}
    drawn = {p.name: usual[p.type] for p in operation.parameters if p.default is None}
    actual, wanted = operation.function(**drawn), expected(operation, drawn)
    assert_identical(actual, wanted)


@pytest.mark.parametrize("width", [1, 41, 1000, 1023, 1024])
def test_counts_are_exact_at_the_largest_sizes(width):
    grid = np.random.default_rng(width).integers(0, 10, (1024, width), np.uint8)
    for cells in (grid, grid | 1, np.full_like(grid, 9)):
        assert dsl.get_centroid(cells) == tuple(np.argwhere(cells).mean(0))
        assert dsl.get_color(cells) == 1 + np.bincount(cells.ravel())[1:].argmax()
