"""`arcfast.solve`: one task, in this process."""

from contextlib import closing
from pathlib import Path
from typing import Any

from arcfast.solver import Result, load_settings, solve_task
from arcfast.tasks import TaskLike, as_task


def solve(
    task: TaskLike,
    *,
    config: str | Path | None = None,
    **settings: Any,
) -> Result:
    """Solves a task, given as loaded, as a dict in the file format, or by name.

    Settings are those of `arcfast solve`, with the same defaults: `strategy`, `model`, `time`,
    `max_cost` and so on, or a whole section such as `swarm={"particles": 12}`. The spend cap
    applies to this call alone, and nothing is stored.
    """
    puzzle, chosen = as_task(task).puzzle, load_settings(config, **settings)
    if not chosen.needs_models:
        return solve_task(puzzle, chosen)
    from arcfast.solver.llm import RunModels

    with closing(RunModels(chosen, [puzzle])) as models:
        models.check()
        result = solve_task(puzzle, chosen, models=models)
        if models.meter.failure:
            raise models.meter.failure
        return result
