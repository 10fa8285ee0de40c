"""Gathers tasks and answers from several files, and refuses two meanings for one id."""

from dataclasses import dataclass, field

import numpy as np

from arcfast.errors import InputError
from arcfast.tasks.grids import Answers
from arcfast.tasks.task import Puzzle, Task


@dataclass
class Catalogue:
    puzzles: dict[str, Puzzle] = field(default_factory=dict)
    answers: dict[str, Answers] = field(default_factory=dict)
    _origins: dict[str, str] = field(default_factory=dict)

    def add_task(self, task: Task, origin: str) -> None:
        known = self.puzzles.setdefault(task.id, task.puzzle)
        if known is not task.puzzle and known.content_hash() != task.puzzle.content_hash():
            raise InputError(
                f"task {task.id!r}: a different task has the same id in {self._origins[task.id]}"
            )
        self.add_answers(task.id, task.answers, origin)

    def add_answers(self, task_id: str, answers: Answers, origin: str) -> None:
        known = self.answers.get(task_id, (None,) * len(answers))
        first = self._origins.setdefault(task_id, origin)
        if len(known) != len(answers):
            raise InputError(
                f"task {task_id!r}: has {len(answers)} tests here and {len(known)} in {first}"
            )
        pairs = list(zip(known, answers, strict=True))
        for index, (old, new) in enumerate(pairs):
            if old is not None and new is not None and not np.array_equal(old, new):
                raise InputError(f"task {task_id!r}: test[{index}] has another answer in {first}")
        self.answers[task_id] = tuple(new if old is None else old for old, new in pairs)

    def tasks(self) -> list[Task]:
        return [Task(puzzle, self.answers[task_id]) for task_id, puzzle in self.puzzles.items()]
