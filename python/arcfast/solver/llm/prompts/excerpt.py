"""The part of a task that a prompt draws. For tasks of the usual size, that is all of it."""

from typing import NamedTuple

from arcfast.tasks import Puzzle

# A cell takes about two tokens. The largest task of ARC-AGI-2 has fewer than 9,000.
_CELLS = 12_000
_SHORT_CELLS = 3_000
_MOST_EXAMPLES = 12
_MOST_TESTS = 4
_FEWEST_EXAMPLES = 2  # for a model with no other way to see one


class Excerpt(NamedTuple):
    examples: list[int]
    tests: list[int]


def excerpt_of(task: Puzzle, *, short: bool = False, tools: bool = False) -> Excerpt:
    """The smallest grids that fit: two examples, then a test input, then the rest."""
    sizes = {
        "examples": [before.size + after.size for before, after in task.examples],
        "tests": [grid.size for grid in task.test_inputs],
    }
    examples, tests = (
        [(kind, index) for index in sorted(range(len(cells)), key=cells.__getitem__)]
        for kind, cells in sizes.items()
    )
    first = examples[:_FEWEST_EXAMPLES]
    rest = [*tests[:1], *examples[_FEWEST_EXAMPLES:_MOST_EXAMPLES], *tests[1:_MOST_TESTS]]
    room = _SHORT_CELLS if short else _CELLS
    chosen: dict[str, list[int]] = {kind: [] for kind in sizes}
    for kind, index in first + rest:
        if sizes[kind][index] <= room or (not tools and (kind, index) in first):
            chosen[kind].append(index)
            room -= sizes[kind][index]
    return Excerpt(sorted(chosen["examples"]), sorted(chosen["tests"]))
