"""Calls as users write them, for test_types.py."""

from typing import assert_type

import arcfast
import numpy as np
from arcfast import dsl, kernels, programs


def ordinary() -> None:
    grid = np.array([[1, 1, 0], [0, 0, 2]], np.uint8)
    things = dsl.objects(grid)
    sizes = dsl.measure(things, "size")
    largest = dsl.select(things, dsl.rank(sizes, "descending") == 0)
    dsl.fill(grid, dsl.cells_of(largest) & (grid != 0), dsl.common_color(grid, 0))
    dsl.rotate(dsl.crop_to(grid, things[0].mask), grid[0, 0])
    dsl.cells_of([thing for thing in things[:2] if thing.size < len(things)])
    assert_type(dsl.unite(things)[0].box, tuple[int, int, int, int])
    if (panels := dsl.objects(grid, "panels")) is not None:
        dsl.cells_of(panels)
    dsl.recolor([[1, 2]], dsl.find_objects(grid)[0]["color"], 3)

    labels, count = kernels.label(grid, background=grid[1, 0])
    kernels.fitness(labels == count, [[0, 1]])
    kernels.fitness_batch(kernels.apply_batch(dsl.flip, [grid, grid], axis=1), grid).argmax()
    kernels.label_batch(np.stack([grid, grid]))[0].max()
    padded = kernels.pad_batch([grid, [[1]]], turns=[0, 5], palettes=[np.arange(10)] * 2)
    kernels.augment_batch(padded, np.arange(2), np.zeros((2, 10), int)).max()
    kernels.augment_batch([grid], [3])[0].max()
    for copy in arcfast.augment(
        {"train": [{"input": grid, "output": grid}], "test": [{"input": grid}]}, 2
    ):
        arcfast.kernels.fitness(copy.undo(copy.task.test_inputs[0]), grid)

    program = programs.parse("flip(part, 1)", part=programs.Program())
    kernels.fitness(program.run(grid), grid)
    kernels.fitness(programs.run([program], [grid])[0][0], grid)
    programs.score([program, program.arguments[0]], [(grid, grid)]).mean(axis=1)
    assert_type(list(program.steps(grid)), list[str])


def wrong() -> None:
    dsl.objects([[1]], "conected")  # type: ignore[arg-type]
    dsl.cells_of([[1]])  # type: ignore[list-item]
    dsl.objects([[1]])[0].colour  # type: ignore[union-attr]  # noqa: B018
    programs.run(["flip(grid)"], [])  # type: ignore[list-item]
