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
from arcfast.bench.case import Case, Contest, Rival, limit
from arcfast.tasks import Grid, load_tasks

_PROGRAMS = 2000
_PIECE_BYTES = 128 * 1024  # fits a second-level cache, and outweighs the cost of NumPy's call
_TASKS = {"grids of 3x3": "25ff71a9", "grids of 10x10": "1b60fb0c", "grids of 23x23": "06df4c85"}

# An operation's name and constants, and the same step in NumPy, as a view where it can be.
Step: TypeAlias = tuple[str, tuple[int, ...], Callable[[Grid], Grid]]


def cases() -> Iterable[Case]:
    for data, task_id in _TASKS.items():
        yield Case(
            "Native three-operation programs",
            data,
            partial(_batch, task_id),
            main=data == "grids of 10x10",
        )


def _batch(task_id: str, _: ExitStack) -> Contest:
    from arcfast.bench.numpy_forms import fitness

    examples = load_tasks(f"arc1/train:{task_id}")[0].examples
    chance, families = random.Random(0), _families()
    chains: dict[tuple[Step, ...], None] = {}
    while len(chains) < _PROGRAMS:
        chains[tuple(map(chance.choice, chance.sample(families, 3)))] = None
    native = [_native(chain) for chain in chains]
    color_counts = [np.bincount(target.ravel(), minlength=10) for _, target in examples]

    def in_numpy() -> NDArray[np.float64]:
        return np.array(
            [
                [
                    fitness(third(second(first(grid))), target, counts)
                    for (grid, target), counts in zip(examples, color_counts, strict=True)
                ]
                for (_, _, first), (_, _, second), (_, _, third) in chains
            ]
        )

    ours = partial(programs.score, native, examples, threads=1)
    copying = _copying(chains, [grid for grid, _ in examples])
    return Contest(ours, [Rival("NumPy", in_numpy), copying], items=_PROGRAMS)


def _copying(chains: Iterable[tuple[Step, ...]], grids: list[Grid]) -> Rival:
    """Copies as many cells as all the steps write, in pieces that stay in the cache."""
    cells = 0
    for chain, given in product(chains, grids):
        grid = given
        for _, _, step in chain:
            grid = step(grid)
            cells += grid.size
    pieces = max(1, cells // _PIECE_BYTES)
    source, target = np.ones((2, cells // pieces), np.uint8)

    def copy() -> None:
        for _ in range(pieces):
            np.copyto(target, source)

    return limit("copying only", copy)


def _families() -> list[list[Step]]:
    """A program takes its three steps from three of these, so that none undoes another."""
    from arcfast.bench.numpy_forms import recolor

    return [
        [("rotate", (1,), lambda g: g.T[::-1]), ("rotate", (3,), lambda g: g[::-1].T)],
        [("flip", (0,), lambda g: g[::-1]), ("flip", (1,), lambda g: g[:, ::-1])],
        [("scale", (2,), lambda g: g.repeat(2, 0).repeat(2, 1))],
        [
            ("tile", (2, 1), lambda g: np.concatenate((g, g))),
            ("tile", (1, 2), lambda g: np.concatenate((g, g), 1)),
        ],
        [
            ("recolor", (old, new), partial(recolor, old=old, new=new))
            for old, new in permutations(range(10), 2)
        ],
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


def _crop(top: int, left: int, bottom: int, right: int, grid: Grid) -> Grid:
    return grid[top:bottom, left:right]
