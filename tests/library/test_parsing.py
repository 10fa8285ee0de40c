"""Printed programs parse back, and their trees and steps can be read."""

import random
from pathlib import Path

import arcfast
import numpy as np
import pytest
from arcfast import dsl, programs
from arcfast.operations import OPERATIONS
from arcfast.programs import Program

GRID = np.array([[1, 1, 0, 2], [0, 1, 0, 0], [3, 0, 0, 4]], np.uint8)
SOURCE = """\
from arcfast.dsl import common_color, fill, measure, objects


def transform(grid):
    values1 = measure(objects(grid, "multicolor"), "size")
    color1 = common_color(grid, 1)
    return fill(grid, (values1 > 0) & (values1 != 3) & (grid != color1), color1)
"""
RELEASED = (Path(__file__).parent / "printed_by_0.1.0.txt").read_text().split("# ----\n")


def in_python(source, grid):
    namespace = {}
    exec(source, namespace)
    return namespace["transform"](grid)


def rebuilt(program):
    if program.operation is None:
        return Program()
    arguments = (rebuilt(a) if isinstance(a, Program) else a for a in program.arguments)
    return Program.call(program.operation, *arguments)


def random_programs(count):
    """Calls of every operation, with plenty of those that print as operators."""
    chance = random.Random(0)
    pools = {"Picture": [Program()], "Layer": [], "Measure": [], "Mask": [], "Objects": []}
    pools |= {"Color": [0, 3, 9], "Int": [-1, 0, 2, 12], "Table": [{}, {4: 1, 2: 0}]}
    pools["Function"] = pools["Grid"] = pools["Picture"]
    pools["Layer"].append([[-1, 2], [3, -1]])
    usable = [each for each in OPERATIONS if each.result in pools and each.result != "Table"]
    usable += [each for each in usable if each.result == "Mask"] * 3
    for operation in chance.choices(usable, k=count):
        options = [p.choices or pools[p.type][:12] for p in operation.parameters]
        if all(options):
            program = Program.call(operation.name, *map(chance.choice, options))
            pools[operation.result].insert(chance.randrange(40), program)
            yield program


def test_any_printed_program_parses_back():
    made = list(random_programs(1200))
    assert len(made) > 1000
    for program in made:
        assert rebuilt(program) == program
        assert programs.parse(program.source).source == program.source


@pytest.mark.parametrize("source", RELEASED, ids=range(len(RELEASED)))
def test_a_program_that_the_first_release_printed_gives_what_python_does(source):
    task_id = source.removeprefix("# ")[:8]
    program = programs.parse(source)
    for grid, _ in arcfast.load_tasks(f"arc1/train:{task_id}")[0].examples:
        assert np.array_equal(program.run(grid), in_python(source, grid))
    assert programs.parse(program.source) == program


def test_the_tree():
    program = programs.parse("rotate(flip(grid, axis=1))")
    assert (program.operation, program.arguments[1]) == ("rotate", 1)
    assert program.arguments[0].arguments == (Program(), 1)
    assert (Program().operation, Program().arguments) == (None, ())
    assert programs.parse("gravity(grid, 'up')").arguments[1] == "up"


def test_steps_have_the_names_and_values_of_the_source():
    program = programs.parse(SOURCE)
    assert program.source.splitlines()[4:6] == SOURCE.splitlines()[4:6]
    wanted = in_python(program.source.replace("return ", "return locals() #"), GRID)
    del wanted["grid"]
    assert list(program.steps(GRID)) == list(wanted)
    for name, value in program.steps(GRID).items():
        np.testing.assert_array_equal(value, wanted[name], strict=True)


def test_a_step_that_fails_is_none():
    things = programs.parse("objects(grid)")
    last = programs.parse("nth(things, 9)", things=things)
    text = "fill(grid, cells_of(last) | cells_of(things), color_of(last, 'main'))"
    steps = programs.parse(text, things=things, last=last).steps(GRID)
    assert (steps["things1"], steps["things2"]) == (dsl.objects(GRID), None)


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + SOURCE.replace("\n", "\r\n"),
        "".join(f"    {line}\n" for line in SOURCE.splitlines()),
        '"""Mine."""\n# A comment\n' + SOURCE.replace("(grid):", "(grid: Grid) -> Grid:"),
        SOURCE.replace("grid", "g").replace("values1", "sizes").replace("fill(", "dsl.fill("),
    ],
)
def test_an_edited_file_is_the_same_program(source):
    assert programs.parse(source) == programs.parse(SOURCE)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "one function"),
        ("import os\n" + SOURCE, "one function"),
        (SOURCE.replace("import common_color", "import flip as common_color"), "one function"),
        (SOURCE + "transform = None", "one function"),
        ("def transform(grid):\n    grid[0] = 1\n    return grid", "'grid.0. = 1' is not"),
        ("def transform(grid):\n    turned = flip(grid)", "returns nothing"),
        ("def transform(grid):\n    return grid + 1", "`.` has the wrong operands"),
        ("grid.T", "'grid.T' is not a call"),
        ("~" * 100_000 + "grid", "too deeply"),
    ],
    ids=range(9),
)
def test_other_python_is_refused(source, message):
    with pytest.raises(ValueError, match=message):
        programs.parse(source)


def test_objects_are_not_a_constant():
    with pytest.raises(TypeError, match="a program that gives Objects"):
        Program.call("cells_of", dsl.objects(GRID))
