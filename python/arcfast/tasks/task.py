"""A task, with and without its test answers."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Grid: TypeAlias = NDArray[np.uint8]
Answers: TypeAlias = tuple[Grid | None, ...]
"""The right output for each test input, or None where it is not known."""


class Example(NamedTuple):
    input: Grid
    output: Grid


@dataclass(frozen=True, eq=False, slots=True)
class Puzzle:
    """All that a solver may see of a task: it has no field for test answers."""

    id: str
    examples: tuple[Example, ...]
    test_inputs: tuple[Grid, ...]

    def content_hash(self) -> str:
        """Identifies the grids, whatever the id and however the file was written."""
        digest = hashlib.sha256(len(self.examples).to_bytes(4))
        for grid in (*(grid for pair in self.examples for grid in pair), *self.test_inputs):
            digest.update(bytes(grid.shape) + grid.tobytes())
        return digest.hexdigest()[:32]

    def _repr_html_(self) -> str:
        from arcfast.tasks.picture import task_html

        return task_html(self)


@dataclass(frozen=True, eq=False, slots=True)
class Task:
    """A puzzle and whichever of its test answers are known."""

    puzzle: Puzzle
    answers: Answers

    @property
    def id(self) -> str:
        return self.puzzle.id

    @property
    def examples(self) -> tuple[Example, ...]:
        return self.puzzle.examples

    @property
    def test_inputs(self) -> tuple[Grid, ...]:
        return self.puzzle.test_inputs

    def __repr__(self) -> str:
        return f"<Task {self.id!r}: {len(self.examples)} examples, {len(self.test_inputs)} to test>"

    def _repr_html_(self) -> str:
        from arcfast.tasks.picture import task_html

        return task_html(self.puzzle, self.answers)
