"""A batch of native three-operation programs, run and scored on a task."""

import random
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from itertools import permutations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arcfast import programs
from arcfast.bench.case import Case, Contest, Rival
from arcfast.tasks import Grid, load_tasks

_PROGRAMS = 2000
_TASKS = {"grids of 3x3": "25ff71a9", "grids of 10x10": "1b60fb0c", "grids of 23x23": "06df4c85"}

# An operation's name and constants, and the same step in NumPy, as a view where it can be.
Step: TypeAlias = tuple[str, tuple[int, ...], Callable[[Grid], Grid]]


def cases() -> Iterable[Case]:
    for data, task_id in _TASKS.items():
        yield Case("Native three-operation programs", data, partial(_batch, task_id))


def _batch(task_id: str, _: ExitStack) -> Contest:
    examples = load_tasks(f"arc1/train:{task_id}")[0].examples
    chance, families = random.Random(0), _families()
    chains: dict[tuple[Step, ...], None] = {}
    while len(chains) < _PROGRAMS:
        chains[tuple(map(chance.choice, chance.sample(families, 3)))] = None
    native = [_native(chain) for chain in chains]
    palettes = [np.bincount(target.ravel(), minlength=10) > 0 for _, target in examples]

    def in_numpy() -> NDArray[np.float64]:
        return np.array(
            [
                [
                    _fitness(c[2](b[2](a[2](grid))), target, palette)
                    for (grid, target), palette in zip(examples, palettes, strict=True)
                ]
                for a, b, c in chains
            ]
        )

    ours = partial(programs.score, native, examples, threads=1)
    return Contest(ours, [Rival("NumPy", in_numpy)], items=_PROGRAMS)


def _families() -> list[list[Step]]:
    return [
        [("rotate", (1,), lambda g: g.T[::-1]), ("rotate", (3,), lambda g: g[::-1].T)],
        [("flip", (0,), lambda g: g[::-1]), ("flip", (1,), lambda g: g[:, ::-1])],
        [("scale", (2,), lambda g: g.repeat(2, 0).repeat(2, 1))],
        [
            ("tile", (2, 1), lambda g: np.concatenate((g, g))),
            ("tile", (1, 2), lambda g: np.concatenate((g, g), 1)),
        ],
        [("recolor", pair, partial(_recolor, *pair)) for pair in permutations(range(10), 2)],
        [
            ("crop", box, partial(_crop, *box))
            for box in product((0, 1), (0, 1), (-1, 99), (-1, 99))
        ],
    ]


def _native(chain: Iterable[Step]) -> programs.Program:
    program = programs.Program()
    for name, constants, _ in chain:
        program = programs.Program.call(name, program, *constants)
    return program


def _recolor(old: int, new: int, grid: Grid) -> Grid:
    result = grid.copy()
    result[grid == old] = new
    return result


def _crop(top: int, left: int, bottom: int, right: int, grid: Grid) -> Grid:
    return grid[top:bottom, left:right]


def _fitness(grid: Grid, target: Grid, target_palette: NDArray[np.bool_]) -> float:
    (h, w), (target_h, target_w) = grid.shape, target.shape
    rows, columns = min(h, target_h), min(w, target_w)
    dimension = rows / max(h, target_h) * columns / max(w, target_w)
    palette = np.bincount(grid.ravel(), minlength=10) > 0
    color = np.count_nonzero(palette & target_palette) / np.count_nonzero(palette | target_palette)
    equal = np.count_nonzero(grid[:rows, :columns] == target[:rows, :columns])
    return float(0.2 * dimension + 0.3 * color + 0.5 * equal / target.size)
