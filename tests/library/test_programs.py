"""arcfast.programs: building, running and scoring native programs."""

import pickle
import re

import numpy as np
import pytest
from arcfast import dsl, kernels, programs
from arcfast.programs import Program

GRIDS = [np.random.default_rng(n).integers(0, 4, (n + 1, 3)) for n in range(5)]
STEPS = ["rotate({})", "flip({}, axis=1)", "scale({}, 2)", "gravity({}, 'left')"]
STEPS += ["overlay({}, grid)", "recolor({}, 1, 2)", "crop({}, 0, 0, -1, 3)"]
EXPRESSIONS = [a.format(b.format(c.format("grid"))) for a in STEPS for b in STEPS for c in STEPS]


def in_python(expression, grid):
    try:
        return eval(expression, vars(dsl) | {"grid": grid})
    except ValueError:
        return None


@pytest.mark.parametrize("threads", [1, 3])
def test_batches_agree_with_the_dsl(threads):
    expressions = EXPRESSIONS * 3  # enough for several threads
    batch = [programs.parse(expression) for expression in expressions]
    examples = [(grid, grid.T) for grid in GRIDS]
    outputs = programs.run(batch, GRIDS, threads)
    scores = programs.score(batch, examples, threads)
    for p, expression in enumerate(expressions):
        for g, (grid, target) in enumerate(examples):
            expected = in_python(expression, grid)
            assert np.array_equal(outputs[p][g], expected)
            assert scores[p, g] == (0 if expected is None else kernels.fitness(expected, target))
    assert np.array_equal(batch[0].run(GRIDS[2].tolist()), np.rot90(GRIDS[2], 3))


def test_examples_may_be_written_as_in_a_task_file():
    batch = [programs.parse("flip(grid)"), Program()]
    pairs = [(grid, grid[::-1]) for grid in GRIDS]
    dicts = [{"output": output.tolist(), "input": grid.tolist()} for grid, output in pairs]
    scores = programs.score(batch, dicts)
    assert scores[0].tolist() == [1] * len(GRIDS)
    assert np.array_equal(scores, programs.score(batch, pairs))


@pytest.mark.parametrize(
    ("example", "error", "message"),
    [
        ({"input": [[1]]}, ValueError, "example 1 has no 'output'"),
        ({"input": [[1]], "output": None}, ValueError, "example 1 has no 'output'"),
        ({"train": [], "test": []}, ValueError, "example 1 has no 'input'"),
        ("in", TypeError, r"example 1 must be \(input, output\) .* not str"),
        (3, TypeError, "example 1 must be .* not int"),
    ],
)
def test_a_bad_example_is_named(example, error, message):
    with pytest.raises(error, match=message):
        programs.score([Program()], [([[1]], [[1]]), example])


def test_empty_batches():
    assert programs.score([], [(GRIDS[0], GRIDS[0])]).shape == (0, 1)
    assert programs.run([Program()], []) == [[]]


def test_a_program_is_a_value_that_pickles_by_name():
    turned = Program.call("rotate", Program(), n=2)
    program = programs.parse("overlay(gravity(part, 'up'), mask(part, [[1, 0]]))", part=turned)
    data = pickle.dumps(program)
    assert {pickle.loads(data), program} == {program} != {turned}
    assert data.count(b"rotate") == 1
    assert program.cost > turned.cost > Program().cost == 0
    assert "rotate(grid, 2)" in program.source


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("rotate(grid", "not an expression"),
        ("3", "is a constant"),
        ("spin(grid)", "no operation is called spin"),
        ("print(other)", "'other' is not a call"),
        ("scale(grid)", "scale needs factor"),
        ("rotate(grid, 1, n=2)", "repeated"),
        ("rotate(grid, grid)", "n cannot take what grid gives"),
        ("recolor(grid, 1, 300)", "to_color must be from 0 to 9"),
        ("gravity(grid, 'sideways')", "direction must be one of"),
        ("get_size(grid)", "must end in a grid"),
    ],
)
def test_a_bad_program_is_refused(expression, message):
    with pytest.raises((ValueError, TypeError), match=message):
        programs.run([programs.parse(expression)], GRIDS)


def test_bad_batches_are_refused():
    with pytest.raises(TypeError, match="native Programs"):
        programs.run(["rotate(grid)"], GRIDS)
    with pytest.raises(ValueError, match="9"):
        programs.run([Program()], [[[10]]])
    with pytest.raises(ValueError, match="input, output"):
        programs.score([Program()], [(GRIDS[0],)])


@pytest.mark.parametrize(
    ("step", "runs"),
    [
        ("fill(grid, everywhere(grid, n) > 3, 1)", True),
        ("fill(grid, below(reading_order(grid), n), 1)", True),
        ("cover(grid, shift(objects(grid), n, 0))", False),
        ("fill(grid, modulo(reading_order(grid), n) == 0, 1)", False),
    ],
)
def test_a_huge_number_from_a_measure_fares_alike_natively_and_in_python(step, runs):
    grid = np.array([[0, 2, 2], [0, 2, 0], [0, 0, 0]], np.uint8)
    huge = 'largest(measure(objects(grid), "shape"))'
    assert dsl.largest(dsl.measure(dsl.objects(grid), "shape")) > 2**20
    program = programs.parse(re.sub(r"\bn\b", huge, step))
    exec(program.source, names := {})
    if runs:
        assert np.array_equal(names["transform"](grid), program.run(grid))
    else:
        assert program.run(grid) is None
        with pytest.raises(ValueError, match="must be from -1048576 to 1048576"):
            names["transform"](grid)
