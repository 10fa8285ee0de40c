"""Functions as arguments: Python callables, and programs within programs."""

import pickle

import numpy as np
import pytest
from arcfast import _core, dsl, kernels, programs
from arcfast.programs import Program

GRID = np.array([[1, 1, 0, 0, 2], [0, 1, 0, 2, 2], [0, 0, 0, 0, 0], [3, 4, 0, 0, 0]], np.uint8)
THINGS = dsl.objects(GRID, "multicolor")
EACH = "cover(grid, apply_each(objects(grid, 'multicolor'), {}))"
SPREAD = "lambda g: cover(g, advance(aim(objects(g), 'down'), 1))"
# Its steps are equal to those of the program around it, but have other values.
ALIKE = (
    "lambda g: fill(g, cells_of(objects(g, 'multicolor')), "
    "color_of(objects(g, 'multicolor'), 'main'))"
)
SETTLE = f"lambda g: until_stable(g, {SPREAD})"
EXPRESSIONS = {
    "each": EACH.format("lambda part: rotate(part, 2)"),
    "margin": EACH.format(f"{SPREAD}, margin=1"),
    "keyword": f"until_stable(rule={SPREAD}, grid=grid)",
    "nested": EACH.format(SETTLE),
    "nested_twice": f"until_stable(grid, lambda grid: {EACH.format(SPREAD)})",
    "used_twice": f"until_stable(flip(until_stable(grid, {SPREAD}), 0), {SPREAD})",
    "inside_and_out": f"until_stable({EACH.format(SETTLE)}, {SPREAD})",
    "alike_steps": EACH.format(ALIKE),
    "identity": "until_stable(flip(grid), lambda g: g)",
}
CALLERS = {
    "apply_each": lambda rule: dsl.apply_each(THINGS, rule),
    "until_stable": lambda rule: dsl.until_stable(GRID, rule),
}
each_expression = pytest.mark.parametrize("expression", EXPRESSIONS.values(), ids=list(EXPRESSIONS))
each_caller = pytest.mark.parametrize("call", CALLERS.values(), ids=list(CALLERS))


def in_python(source, grid):
    namespace = {}
    exec(source, namespace)
    return namespace["transform"](grid)


@each_expression
def test_the_native_program_its_source_and_the_lambdas_agree(expression):
    program = programs.parse(expression)
    wanted = eval(expression, vars(dsl) | {"grid": GRID}).tolist()
    assert wanted != GRID.tolist()
    assert program.run(GRID).tolist() == wanted
    assert in_python(program.source, GRID).tolist() == wanted


@each_expression
def test_it_survives_printing_and_pickling(expression):
    program = programs.parse(expression)
    assert "    def rule1(part):\n" in program.source
    for copy in programs.parse(program.source), pickle.loads(pickle.dumps(program)):
        assert {copy} == {program}
        assert (copy.source, copy.cost) == (program.source, program.cost)
        assert copy.run(GRID).tolist() == program.run(GRID).tolist()


def test_a_def_a_lambda_and_a_program_are_the_same_function():
    source = """
        def transform(grid):
            def fall(g):
                way = "up"
                fallen = gravity(g, way)
                return fallen
            return until_stable(grid, fall)
    """
    rule = programs.parse("gravity(grid, 'up')")
    program = Program.call("until_stable", Program(), rule)
    assert programs.parse(source) == program
    assert programs.parse("until_stable(grid, lambda g: gravity(g, 'up'))") == program
    assert programs.parse("until_stable(grid, lambda g: gravity(g, 'left'))") != program
    assert program.arguments == (Program(), rule)
    assert dsl.until_stable(GRID, rule).tolist() == dsl.gravity(GRID, "up").tolist()


@each_caller
def test_what_a_callable_raises_reaches_the_caller(call):
    with pytest.raises(ZeroDivisionError):
        call(lambda grid: 1 // 0)


@each_caller
def test_none_or_another_size_gives_none(call):
    assert call(lambda grid: grid.tolist()) is not None
    assert call(lambda grid: None) is None
    assert call(lambda grid: grid[1:]) is None
    assert call(programs.parse("scale(grid, 2)")) is None
    assert call(programs.parse("cover(grid, shade(nth(objects(grid), 9), 'main'))")) is None


@each_caller
@pytest.mark.parametrize(
    ("rule", "error", "message"),
    [
        (lambda grid: grid + 10, ValueError, "what the function returns"),
        (lambda grid: grid.astype(int) - 5, ValueError, "what the function returns"),
        (lambda grid: grid[0], ValueError, "what the function returns"),
        (lambda grid: grid / 2, TypeError, "what the function returns"),
        (lambda grid: "grid", TypeError, "what the function returns"),
        (GRID, TypeError, "rule must be a function"),
        (programs.parse("objects(grid)"), ValueError, "must end in a grid"),
    ],
    ids=range(7),
)
def test_a_bad_function_is_refused(call, rule, error, message):
    with pytest.raises(error, match=message):
        call(rule)


def test_a_callable_may_change_and_keep_its_argument():
    given, kept = GRID.copy(), []

    def clear(grid):
        kept.append(grid)
        grid[grid == 1] = 5
        return grid

    wanted = dsl.recolor(GRID, 1, 5).tolist()
    assert dsl.until_stable(given, clear).tolist() == wanted
    assert [grid.tolist() for grid in kept] == [wanted] * 2
    assert given.tolist() == GRID.tolist()


def test_until_stable_stops_on_a_cycle():
    seen = []
    assert dsl.until_stable(GRID, lambda grid: seen.append(grid) or grid[::-1]) is None
    assert len(seen) == 2
    assert programs.parse("until_stable(grid, lambda g: flip(g))").run(GRID) is None


def test_until_stable_takes_as_many_steps_as_there_are_cells():
    def count_down(grid):
        return grid - (grid > 0)

    assert dsl.until_stable([[3, 0, 0]], count_down).tolist() == [[0, 0, 0]]
    assert dsl.until_stable([[4, 0, 0]], count_down) is None


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_calls_a_function_from_any_thread(threads):
    stack = np.random.default_rng(0).integers(0, 3, (1500, 12, 11), np.uint8)
    wanted = kernels.apply_batch(dsl.gravity, stack)
    for rule in dsl.gravity, programs.parse("gravity(grid)"):
        settled = kernels.apply_batch(dsl.until_stable, stack, rule, threads=threads)
        assert np.array_equal(settled, wanted)

    stack[1000:, 0, 0] = 9
    with pytest.raises(KeyError, match="9"):
        rule = {0: wanted[0], 1: wanted[0], 2: wanted[0]}
        kernels.apply_batch(dsl.until_stable, stack, lambda g: rule[g[0, 0]], threads=threads)


@pytest.mark.parametrize(
    "source",
    [
        "until_stable(grid, lambda g: overlay(g, grid))",
        """
        def transform(grid):
            turned = flip(grid)
            def rule(part):
                return overlay(part, turned)
            return until_stable(grid, rule)
        """,
    ],
    ids=["lambda", "def"],
)
def test_an_inner_function_cannot_read_an_outer_step(source):
    # The refusal must say why, since the name is a program and plain Python would accept it.
    with pytest.raises(ValueError, match=r"(?=.*'(grid|turned)').*(inner|outer|outside)"):
        programs.parse(source)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("until_stable(grid, flip(grid))", "rule must be a function"),
        ("until_stable(grid, rule=grid)", "rule must be a function"),
        ("until_stable(grid, 3)", "rule must be a function"),
        ("flip(lambda g: g)", "grid cannot be a function"),
        ("until_stable(lambda g: g, lambda g: g)", "grid cannot be a function"),
        ("~(lambda g: g)", "wrong operands"),
        ("lambda g: g", "not a program"),
        ("until_stable(grid, lambda g: 3)", "rule must be a program"),
        ("until_stable(grid, lambda g: objects(g))", "must end in a grid"),
        ("until_stable(grid, lambda a, b: a)", "takes just a grid"),
    ],
)
def test_steps_and_functions_are_not_mistaken_for_each_other(source, message):
    with pytest.raises((TypeError, ValueError), match=message):
        programs.parse(source)


def test_a_name_that_changes_after_the_def_is_read_as_python_does_or_refused():
    source = """from arcfast.dsl import gravity, until_stable
def transform(grid):
    way = "up"
    def fall(part):
        return gravity(part, way)
    way = "down"
    return until_stable(grid, fall)
"""
    try:
        program = programs.parse(source)
    except ValueError as error:
        assert "way" in str(error)
    else:
        assert program.run(GRID).tolist() == in_python(source, GRID).tolist()


@pytest.mark.parametrize("again", ["def step(g): return rotate(g)", "step = lambda g: rotate(g)"])
def test_a_function_cannot_be_defined_twice(again):
    source = f"""
    def transform(grid):
        def step(g): return flip(g)
        def rule(g): return until_stable(g, step)
        {again}
        return until_stable(grid, rule)
    """
    with pytest.raises(ValueError, match="'step' cannot be defined again"):
        programs.parse(source)


def test_a_program_cannot_hold_a_python_callable():
    with pytest.raises(TypeError, match="rule must be a program"):
        Program.call("until_stable", Program(), np.flip)


@pytest.mark.parametrize("cross_percent", [0, 100], ids=["mutation", "crossover"])
def test_programs_with_functions_breed(cross_percent):
    parents = [programs.parse(expression) for expression in EXPRESSIONS.values()]
    children = []
    for seed, parent in enumerate(parents * 4):
        breeder = _core.Breeder([GRID], [parent.run(GRID)[::-1]], [GRID], 0.2, 0.3, 0.5, 0)
        if bred := breeder.breed(parent, parents, cross_percent, 3, None, 30, seed):
            children.append(bred[0])
    assert any("def rule1" in child.source and child not in parents for child in children)
    for child in children:
        assert programs.parse(child.source).source == child.source
        assert np.array_equal(child.run(GRID), in_python(child.source, GRID))
