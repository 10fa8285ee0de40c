"""What programs are given, and what becomes of what they return or raise."""

import builtins

import numpy as np
import pytest
from arcfast import InputError, dsl
from arcfast.sandbox import IMPORTABLE
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from tests.support.programs import GRID, IDENTITY, program, result_of, results


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=128), elements=st.integers(0, 9))
)
def test_any_grid_comes_back_through_any_strides(sandbox, grid):
    [[outcome]] = sandbox.run([program("return grid.T[::-1]")], [grid])
    assert (outcome.error, outcome.timed_out, outcome.grid.dtype) == (None, False, np.uint8)
    assert np.array_equal(outcome.grid, grid.T[::-1])


@pytest.mark.parametrize(
    "expression",
    [
        "grid.tolist()",
        "tuple(map(tuple, grid))",
        "list(grid)",
        "[list(row) for row in grid]",
        "grid.astype(np.int16)",
        "grid.astype(np.int32)",
        "grid * 1.0",
        "(grid * 1.0).tolist()",
        "grid.astype(np.float16)",
        "grid.astype(np.uint8)",
        "grid.astype(np.uint64)",
        "grid.astype('>i4')",
        "grid.astype(object)",
        "np.matrix(grid)",
    ],
)
def test_whole_numbers_in_any_form_are_a_grid(sandbox, expression):
    assert result_of(sandbox, program(f"return {expression}")) == GRID.tolist()


def test_a_mask_is_zeros_and_ones(sandbox):
    assert result_of(sandbox, program("return grid > 3")) == [[0, 0, 0], [1, 1, 0]]


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("[[1, 2.9]]", "2.9 at row 0, column 1"),
        ("grid + 0.9", "1.9 at row 0, column 0"),
        ("[[0], [11]]", "11 at row 1, column 0"),
        ("grid - 1", "-1 at row 1, column 2"),
        ("(grid - 1).astype(np.int8)", "-1 at row 1, column 2"),
        ("[[np.int64(10)]]", "10"),
        ("[[0, -1]]", "-1 at row 0, column 1"),
        ("[[]]", "1x0"),
        ("grid + 256", "257 at"),
        ("grid + 2**32", "4294967297 at"),
        ("[[2**64 + 1]]", "18446744073709551617 at"),
        ("[[float('nan')]]", "nan at"),
        ("[['1']]", "'1' at"),
        ("[[None]]", "None at"),
        ("grid + 0j", "(1+0j) at"),
        ("[[1, 2], [3]]", "ragged"),
        ("grid[None]", "3-D"),
        ("grid[0]", "1-D"),
        ("grid[:0]", "0x3"),
        ("np.zeros((129, 1), int)", "129x1"),
        ("np.zeros((2000, 2000), int)", "2000x2000"),
        ("np.broadcast_to(0, (10**6, 10**6))", "1000000x1000000"),
        ("None", "returned None"),
        ("'x' * 10**6", "not a grid"),
    ],
)
def test_anything_else_is_an_error_that_says_why(sandbox, expression, words):
    [[outcome]] = sandbox.run([program(f"return {expression}")], [GRID])
    assert outcome.grid is None
    assert words in outcome.error
    assert len(outcome.error) < 200


@pytest.mark.parametrize(
    ("source", "error"),
    [
        (
            "def helper(g):\r\n    return 1 // 0\r\ndef transform(g):\r\n    return helper(g)",
            "ZeroDivisionError: integer division or modulo by zero (line 2: return 1 // 0)",
        ),
        ("def transform(g)\n    return g", "SyntaxError: expected ':' (line 1: def transform(g))"),
        ("x = y", "NameError: name 'y' is not defined (line 1: x = y)"),
        ("def solve(g): return g", "the program defines no function transform(grid)"),
        ("", "the program defines no function transform(grid)"),
    ],
)
def test_errors_give_the_type_the_message_and_the_line(sandbox, source, error):
    got = results(sandbox.run([source], [GRID, GRID])[0])
    reworded = error.replace("integer division or modulo", "division")  # by Python 3.14
    assert got in ([error] * 2, [reworded] * 2)


def test_an_error_inside_a_library_points_at_the_programs_line(sandbox):
    error = result_of(sandbox, program("x = 1\nreturn np.pad(grid, -1)"))
    assert error.startswith("ValueError: ")
    assert error.endswith("(line 3: return np.pad(grid, -1))")


@pytest.mark.parametrize(
    "source",
    [
        program("raise ValueError('é' * 10**7)"),
        program("raise ValueError('\\ud800')"),
        program("raise Odd", "class Odd(Exception):\n    def __str__(self): raise Odd"),
        "x = " + "(" * 5000,
        "x = " + "1 + " * 100_000 + "1",
        "x = '\0'",
        "x = '\ud800'",
    ],
    ids=range(7),
)
def test_errors_are_short_printable_text(sandbox, source):
    assert 0 < len(result_of(sandbox, source).encode()) < 1000


def test_an_error_on_one_grid_spares_the_others(sandbox):
    [row] = sandbox.run([program("return grid[1:2] + grid[1]")], [GRID[:1], GRID // 2, GRID[:1]])
    assert [outcome.grid is None for outcome in row] == [True, False, True]


def test_each_call_gets_its_own_signed_copy(sandbox):
    source = program("assert grid.dtype == np.int64\ngrid -= 1\nreturn grid + 2")
    rows = sandbox.run([source, source], [GRID, GRID.tolist()])
    assert [results(row) for row in rows] == [[(GRID + 1).tolist()] * 2] * 2


@pytest.mark.parametrize(
    ("top", "call"),
    [
        ("", "rotate"),
        ("", "np.rot90"),
        ("from arcfast.dsl import rotate as turn", "turn"),
        ("from arcfast.dsl import *", "rotate"),
        ("from arcfast import dsl as d", "d.rotate"),
        ("import arcfast.dsl", "arcfast.dsl.rotate"),
    ],
)
@pytest.mark.parametrize("fresh", [False, True])
def test_the_dsl_and_numpy_are_at_hand(sandbox, top, call, fresh):
    source = program(f"return {call}(grid)", top)
    assert result_of(sandbox, source, fresh=fresh) == np.rot90(GRID).tolist()


def test_every_operation_is_ready_without_an_import(sandbox):
    assert set(dsl.__all__).isdisjoint(dir(builtins))
    checks = "\n".join(f"assert {name} is dsl.{name}, '{name}'" for name in dsl.__all__)
    assert result_of(sandbox, program(f"{checks}\nreturn grid")) == GRID.tolist()


@pytest.mark.parametrize(
    "statement",
    [
        *(f"import {module}" for module in IMPORTABLE),
        "np.unique(grid), np.percentile(grid, 5), np.setdiff1d(grid, [1]), np.median(grid * 0.5)",
        "np.fft.fft2(grid), np.char.upper(['a']), np.polynomial.Polynomial([1])(2), str(grid)",
        "np.random.default_rng().integers(9), np.linalg.inv(np.eye(3))",
        "assert np.c_[np.r_[1, 2:4], np.mgrid[:3]][np.s_[1:]].sum() == 8, np.ogrid[:2, :2]",
        "np.ones((300, 300)) @ np.ones((300, 300))",
        "import collections; collections.Counter('aab').most_common(1)",
        "import dataclasses\n@dataclasses.dataclass\nclass Cell:\n    row: 'int'\nCell(1)",
        "import statistics; statistics.median([1, 2]), statistics.mode([1])",
        "from scipy.ndimage import label, zoom; label(grid), zoom(grid, 2, order=0)",
        "import scipy; scipy.ndimage.binary_fill_holes(grid)",
        "import sys; sys.stdout.write('x'); print('x', file=sys.stderr, flush=True)",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as s: print(1)\n"
        "assert s.getvalue() == '1\\n'",
        "import warnings; warnings.warn('x'); grid / 0",
        "fill = lambda n: n and fill(n - 1)\nfill(128 * 128)",
        "größe = '\\N{DIGIT ONE}'",
    ],
)
def test_usual_library_code_works_without_files(sandbox, statement):
    assert result_of(sandbox, program(f"{statement}\nreturn grid")) == GRID.tolist()


def test_a_missing_module_is_named_with_those_on_offer(sandbox):
    error = result_of(sandbox, "import cv2")
    assert "'cv2'" in error
    assert "scipy.ndimage" in error


def test_a_missing_name_is_told_without_a_path(sandbox):
    assert "'zero' from 'numpy' (line 1" in result_of(sandbox, "from numpy import zero")


def test_randomness_repeats(sandbox):
    source = program(
        "return [np.random.randint(10, size=20), random.choices(range(10), k=20)]", "import random"
    )
    first = result_of(sandbox, source)
    assert len(first) == 2
    assert result_of(sandbox, source) == first
    assert list(map(results, sandbox.stream([source], [[GRID]] * 2))) == [[first]] * 2


@pytest.mark.parametrize("fresh", [False, True])
def test_printing_is_kept_on_request_for_its_own_grid_and_bounded(sandbox, fresh):
    source = program("print(*range(grid.size))\nreturn grid[1:]")
    grids = [GRID, [[1]], np.ones((128, 128), int)]
    [[short, failed, long]] = sandbox.run([source], grids, printed=True, fresh=fresh)
    assert (short.printed, failed.printed) == ("0 1 2 3 4 5\n", "0\n")
    assert (long.printed[:4], long.printed[-6:]) == ("0 1 ", "16383\n")
    assert len(long.printed) < 2100
    assert sandbox.run([source], grids, fresh=fresh)[0][0].printed == ""


def test_outcomes_carry_their_time(sandbox):
    [[slow], [quick]] = sandbox.run([program("time.sleep(0.2)", "import time"), IDENTITY], [GRID])
    assert quick.seconds < 0.2 <= slow.seconds < 5


@pytest.mark.parametrize("grid", [[1, 2], [[1.5]], [[1], [2, 3]], "12"])
def test_a_bad_input_is_the_callers_error(sandbox, grid):
    with pytest.raises(InputError, match="grid"):
        sandbox.run([IDENTITY], [grid])
