"""What the bindings accept and refuse, and that they hold on to nothing."""

import gc
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from arcfast import dsl, kernels
from arcfast.operations import OPERATIONS

GRID = np.array([[1, 0], [2, 3]], np.uint8)


@pytest.mark.parametrize(
    ("grid", "error", "message"),
    [
        (None, TypeError, "grid must hold integers.*not NoneType"),
        ("grid", TypeError, "not str"),
        (GRID * 1.0, TypeError, "not float64"),
        ([[1, 2.5]], TypeError, "not float64"),
        ({"color": 1}, TypeError, "subgrid"),
        (7, ValueError, "2 dimensions, not 0"),
        ([], ValueError, "2 dimensions, not 1"),
        ([1, 2], ValueError, "2 dimensions, not 1"),
        (GRID[None], ValueError, "2 dimensions, not 3"),
        ([[1, 2], [3]], ValueError, "rows of different lengths"),
        ([[1, 2], 3], ValueError, "sequence"),
        ([[2**63]], ValueError, "beyond int64"),
        (np.array([[2**63]], np.uint64), ValueError, "beyond int64"),
        (np.broadcast_to(GRID[:1, :1], (2**31, 2**31)), ValueError, "cannot exceed 1024"),
        ([[0] * 1025], ValueError, "is 1x1025"),
    ],
)
def test_a_bad_grid_is_refused_by_name(grid, error, message):
    for function in dsl.rotate, kernels.label:
        with pytest.raises(error, match=message):
            function(grid)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: dsl.scale(GRID), TypeError, "needs the argument 'factor'"),
        (lambda: dsl.rotate(GRID, 1, 2), TypeError, "at most 2"),
        (lambda: dsl.rotate(GRID, 1, n=2), TypeError, "two values for 'n'"),
        (lambda: dsl.rotate(GRID, turns=2), TypeError, "no parameter 'turns'"),
        (lambda: dsl.rotate(GRID, 1.0), TypeError, "n must be an integer, not float"),
        (lambda: dsl.rotate(GRID, None), TypeError, "not NoneType"),
        (lambda: dsl.rotate(GRID, 2**64), ValueError, "n is beyond int64"),
        (lambda: dsl.gravity(GRID, "in"), ValueError, "'down', 'up', 'left', 'right', not 'in'"),
        (lambda: dsl.recolor(GRID, 7, -1), ValueError, "to_color.*-1.*uint8"),
        (lambda: dsl.overlay(GRID, [[0, 300], [0, 0]]), ValueError, "300.*uint8"),
        (lambda: dsl.overlay(GRID, GRID[:1]), ValueError, "same shape"),
        (lambda: dsl.mask(GRID, GRID[:1]), ValueError, "same shape"),
        (lambda: dsl.scale(GRID, 513), ValueError, "cannot exceed 1024"),
    ],
)
def test_a_bad_call_names_its_fault(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_numpy_scalars_tuples_and_lists_of_rows_are_accepted():
    wanted = dsl.recolor(GRID, 1, 1).tolist()
    for grid in ((1, 0), (2, 3)), list(GRID), [list(row) for row in GRID], memoryview(GRID):
        assert dsl.recolor(grid, np.uint8(1), np.True_).tolist() == wanted


def test_the_largest_grid_works():
    grid = dsl.scale(GRID, kernels.MAX_SIDE // 2)
    assert kernels.label(grid)[1] == 3
    assert kernels.fitness(grid, grid) == 1
    assert dsl.get_centroid(grid[512:]) == (255.5, 511.5)
    assert dsl.get_size(dsl.flood_fill(grid, 0, 0, 0)) == 2**19


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.name)
def test_any_arguments_give_a_result_or_a_python_error(operation):
    random = np.random.default_rng(0)
    junk = [None, "up", -1, 2**20, -(2**20), 2**40, 1.5, {300: 1}, [[-1]], [[254]], GRID, GRID[:0]]
    for _ in range(60):
        drawn = [_plausible(parameter, random) for parameter in operation.parameters]
        if random.random() < 0.5:
            drawn[random.integers(len(drawn))] = junk[random.integers(len(junk))]
        try:
            result = operation.function(*drawn)
        except (TypeError, ValueError) as error:
            assert str(error)
        else:
            assert not isinstance(result, np.ndarray) or result.ndim == 2


def _plausible(parameter, random):
    shape = (4, 5) if random.random() < 0.7 else random.integers(0, 4, 2)
    if parameter.choices:
        return parameter.choices[random.integers(len(parameter.choices))]
    return {
        "Int": lambda: random.integers(-2, 6),
        "Color": lambda: random.integers(10),
        "Table": lambda: {1: 2, 0: random.integers(255)},
        "Function": lambda: [np.flip, np.transpose, np.zeros_like, str][random.integers(4)],
        "Objects": lambda: dsl.objects(random.integers(0, 3, shape)),
        "Layer": lambda: random.integers(-1, 3, shape),
        "Measure": lambda: random.choice([-1, 0, 1, 2, 11, 254], shape),
    }.get(parameter.type, lambda: random.integers(0, 3, shape))()


def test_calls_leak_neither_references_nor_memory():
    grid = np.ones((50, 50), np.uint8)

    def calls():
        for _ in range(200):
            dsl.find_objects(GRID), dsl.rotate(grid), dsl.get_centroid(GRID), kernels.label(GRID)
            kernels.label_batch([grid]), kernels.fitness_parts_batch(grid[None], grid)
            kernels.apply_batch(dsl.flip, [grid]), kernels.apply_batch(dsl.flip, grid[None])
            with pytest.raises(ValueError):
                dsl.overlay(grid, GRID)

    calls()
    references = sys.getrefcount(grid), sys.getrefcount(GRID)
    tracemalloc.start()
    calls()
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (sys.getrefcount(grid), sys.getrefcount(GRID)) == references
    assert kept < 200 * 24


def test_importing_the_library_loads_only_numpy():
    script = (
        "import sys, numpy; known = set(sys.modules); import arcfast.dsl, arcfast.kernels;"
        "print(*{name.partition('.')[0] for name in sys.modules.keys() - known})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(loaded) - sys.stdlib_module_names == {"arcfast"}
