"""Copies of a task that are turned, recoloured and reordered, each with its way back."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arcfast import kernels
from arcfast.errors import InputError
from arcfast.tasks import Example, Grid, Puzzle, Task, TaskLike, as_task

if TYPE_CHECKING:
    from arcfast._core import _GridLike

_COLORS = range(10)
# Only the two quarter turns are not their own inverses.
_INVERSE_TURNS = (0, 1, 2, 3, 4, 6, 5, 7)


@dataclass(frozen=True, eq=False, slots=True)
class Augmented:
    """A changed copy of a task, and what was done to it."""

    task: Task
    turn: int
    """From 0 to 7, as for `kernels.augment_batch`."""
    palette: tuple[int, ...]
    """Colour `c` became `palette[c]`."""
    order: tuple[int, ...]
    """The copy's example `i` was example `order[i]`. Test inputs keep their order."""

    def undo(self, grid: "_GridLike") -> NDArray[Any]:
        """Turns a grid of the copy, such as a prediction, into one of the original task."""
        inverse = sorted(_COLORS, key=self.palette.__getitem__)
        return kernels.augment_batch([grid], [_INVERSE_TURNS[self.turn]], [inverse])[0]


def augment(
    task: TaskLike, count: int, seed: int = 0, *, fixed_colors: Collection[int] = (0,)
) -> list[Augmented]:
    """`count` random copies. The first eight have all eight turns, as do the next eight.

    The same task and seed give the same copies, and a larger count adds to them.
    """
    task = as_task(task)
    if count < 0 or seed < 0:
        raise InputError(f"count and seed cannot be negative, and are {count} and {seed}")
    if not set(fixed_colors) <= set(_COLORS):
        raise InputError(f"fixed_colors must be from 0 to 9, not {fixed_colors}")

    # With the task's hash, one seed does not change every task of a set in the same way.
    random = np.random.default_rng([seed, int(task.puzzle.content_hash(), 16)])
    free = [color for color in _COLORS if color not in fixed_colors]
    # One row of sort keys for each copy, so that no copy depends on how many follow it.
    sizes = len(_INVERSE_TURNS), len(free), len(task.examples)
    keys = np.split(random.random((count, sum(sizes))), np.cumsum(sizes[:-1]), axis=1)
    turn_orders, shuffles, orders = (part.argsort(axis=1) for part in keys)
    # Every eighth copy's order of the turns serves it and the seven that follow.
    turns = turn_orders[:: len(_INVERSE_TURNS)].ravel()[:count]
    palettes = np.tile(np.array(_COLORS, np.uint8), (count, 1))
    palettes[:, free] = np.take(free, shuffles)

    grids = [grid for example in task.examples for grid in example] + list(task.test_inputs)
    grids += [answer for answer in task.answers if answer is not None]
    size = len(grids)
    changed = kernels.augment_batch(grids * count, turns.repeat(size), palettes.repeat(size, 0))
    for grid in changed:
        grid.setflags(write=False)  # read-only, like the grids of any task
    remaining = iter(changed)
    changes = zip(turns.tolist(), palettes.tolist(), orders.tolist(), strict=True)
    return [
        Augmented(_assemble(task, number, remaining, order), turn, tuple(palette), tuple(order))
        for number, (turn, palette, order) in enumerate(changes)
    ]


def _assemble(original: Task, number: int, grids: Iterator[Grid], order: list[int]) -> Task:
    examples = [Example(next(grids), next(grids)) for _ in order]
    test_inputs = tuple(islice(grids, len(original.test_inputs)))
    answers = tuple([None if answer is None else next(grids) for answer in original.answers])
    shuffled = tuple(map(examples.__getitem__, order))
    return Task(Puzzle(f"{original.id}-{number}", shuffled, test_inputs), answers)
