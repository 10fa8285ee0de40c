"""Which of a task's pairs are drawn, when it has too many."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from arcfast.tasks import Task
from arcfast.tasks.picture import MOST_ROWS

_MOST_CELLS = 100_000  # of the inputs and outputs of one kind; three pairs of the largest grids


class DrawnPairs(NamedTuple):
    """Indices, in order."""

    examples: list[int]
    tests: list[int]


def drawn_pairs(task: Task, accuracies: Iterable[float] = ()) -> DrawnPairs:
    """The first example, those that a program of these `accuracies` misses, then the earliest."""
    examples = task.examples
    missed = (n for n, accuracy in enumerate(accuracies) if accuracy < 1)
    order = dict.fromkeys(chain([0], missed, range(len(examples))))
    return DrawnPairs(
        _first((n, examples[n].input.size + examples[n].output.size) for n in order),
        _first((n, 2 * grid.size) for n, grid in enumerate(task.test_inputs)),
    )


def _first(sizes: Iterable[tuple[int, int]]) -> list[int]:
    kept, cells = list[int](), 0
    for index, size in sizes:
        cells += size
        if len(kept) == MOST_ROWS or cells > _MOST_CELLS:
            break
        kept.append(index)
    return sorted(kept)
