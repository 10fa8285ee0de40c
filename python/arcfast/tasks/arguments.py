"""Turns whatever a caller gives for a task, or for several, into tasks."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from arcfast.errors import InputError
from arcfast.tasks.sources import load_tasks
from arcfast.tasks.task import Puzzle, Task

TaskLike: TypeAlias = Task | Puzzle | Mapping[str, Any] | Sequence[Any] | os.PathLike[str]
"""A task, a dict or a list of pairs in a file's layout, or a name that `load_tasks` takes."""


def as_task(task: TaskLike) -> Task:
    if isinstance(task, Task):
        return task
    if isinstance(task, Puzzle):
        return Task(task, (None,) * len(task.test_inputs))
    if isinstance(task, str | os.PathLike):
        first, *others = load_tasks(task)
        if others:
            raise InputError(f"{task} has {len(others) + 1} tasks; pick one with {task}:ID")
        return first
    several = isinstance(task, Sequence) and any(isinstance(one, Task) for one in task[:1])
    if several or not isinstance(task, Mapping | Sequence):
        raise TypeError(f"expected one task, not a {type(task).__name__}")
    return Task.from_dict(task)


def as_tasks(tasks: TaskLike | Iterable[TaskLike]) -> list[Task]:
    """From several tasks, `{id: task}`, a name of any number of them, or just one."""
    if isinstance(tasks, str | os.PathLike):
        return load_tasks(tasks)
    if isinstance(tasks, Mapping) and not tasks.keys() & {"train", "test", "examples"}:
        return [
            task if isinstance(task, Task) else Task.from_dict(task, str(name))
            for name, task in tasks.items()
        ]
    if isinstance(tasks, Task | Puzzle | Mapping):
        return [as_task(tasks)]
    return [
        one
        for task in tasks
        for one in (load_tasks(task) if isinstance(task, str | os.PathLike) else [as_task(task)])
    ]
