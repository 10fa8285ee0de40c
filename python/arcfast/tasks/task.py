"""A task, with and without its test answers."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from arcfast.errors import located
from arcfast.tasks.grids import Answers, Example, Grid
from arcfast.tasks.notebook import task_html
from arcfast.tasks.parse import own_id, task_grids

UNNAMED = "task"


@dataclass(frozen=True, eq=False, slots=True)
class Puzzle:
    """All that a solver may see of a task: it has no field for test answers."""

    id: str
    examples: tuple[Example, ...]
    test_inputs: tuple[Grid, ...]

    def content_hash(self) -> str:
        """Identifies the grids, whatever the id and however the file was written."""
        return content_hash(self.examples, self.test_inputs)

    def _repr_html_(self) -> str:
        return task_html(self)


def content_hash(examples: Sequence[Example], test_inputs: Sequence[Grid]) -> str:
    digest = hashlib.sha256(len(examples).to_bytes(4))
    for grid in chain(chain.from_iterable(examples), test_inputs):
        digest.update(bytes(grid.shape) + grid.tobytes())
    return digest.hexdigest()[:32]


@dataclass(frozen=True, eq=False, slots=True)
class Task:
    """A puzzle and whichever of its test answers are known.

    It comes from `load_tasks` or `Task.from_dict`. Its grids are read-only arrays of uint8.
    """

    puzzle: Puzzle
    answers: Answers

    @classmethod
    def from_dict(cls, data: Mapping[str, Any] | Sequence[Any], task_id: str | None = None) -> Self:
        """From `{"train": [{"input": G, "output": G}], "test": [{"input": G}]}`, or any other
        layout of one task that a file may have. Grids may be arrays.

        The id is `task_id`, or else the dict's own "id".
        """
        name = (own_id(data) or UNNAMED) if task_id is None else task_id
        with located(f"task {name!r}"):
            examples, test_inputs, answers = task_grids(data)
        return cls(Puzzle(name, examples, test_inputs), answers)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists in the format of a task file, with the "id" if the task has one."""
        return ({} if self.id == UNNAMED else {"id": self.id}) | {
            "train": [{"input": a.tolist(), "output": b.tolist()} for a, b in self.examples],
            "test": [
                {"input": grid.tolist()} | ({} if answer is None else {"output": answer.tolist()})
                for grid, answer in zip(self.test_inputs, self.answers, strict=True)
            ],
        }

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
        return task_html(self.puzzle, self.answers)
