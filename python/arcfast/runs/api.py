"""`arcfast.solve`: one task, in this process."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from arcfast.errors import InputError
from arcfast.solver import Result, load_settings, solve_task
from arcfast.tasks import Puzzle, Task, load_tasks, parse_task


def solve(
    task: Task | Puzzle | Mapping[str, Any] | str | Path,
    *,
    config: str | Path | None = None,
    **settings: Any,
) -> Result:
    """Solves a task, given as loaded, as a dict in the file format, or by name.

    Settings are those of `arcfast solve`, with the same defaults: `strategy`, `model`, `time`,
    `max_cost` and so on, or a whole section such as `swarm={"particles": 12}`. The spend cap
    applies to this call alone, and nothing is stored.
    """
    puzzle, chosen = _puzzle_of(task), load_settings(config, **settings)
    if not chosen.needs_models:
        return solve_task(puzzle, chosen)
    from arcfast.solver.llm import RunModels

    with closing(RunModels(chosen, [puzzle])) as models:
        models.check()
        result = solve_task(puzzle, chosen, models=models)
        if models.meter.failure:
            raise models.meter.failure
        return result


def _puzzle_of(task: object) -> Puzzle:
    if isinstance(task, str | Path):
        task, *others = load_tasks(name := task)
        if others:
            raise InputError(f"{name} has {len(others) + 1} tasks; pick one with {name}:ID")
    if isinstance(task, Mapping):
        task = parse_task(task)
    if isinstance(task, Task):
        return task.puzzle
    if not isinstance(task, Puzzle):
        raise TypeError(f"solve takes one task, not a {type(task).__name__}")
    return task
