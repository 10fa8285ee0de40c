"""`arcfast.solve`: one task, in this process."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any
from warnings import warn

from arcfast.solver import Result, Settings, load_settings, solve_task
from arcfast.tasks import Puzzle, TaskLike, as_task


def solve(
    task: TaskLike,
    *,
    start: Iterable[str] | str = (),
    config: str | Path | None = None,
    **settings: Any,
) -> Result:
    """Solves a task, given as loaded, as a dict in the file format, or by name.

    `start` holds the source of Python programs that define `transform(grid)`. They run in the
    sandbox, are ranked beside the solver's own, and may become parts of those. One that fails is
    named in `Result.warnings`.

    Settings are those of `arcfast solve`, with the same defaults: `strategy`, `model`, `time`,
    `max_cost` and so on, or a whole section such as `swarm={"particles": 12}`. The spend cap
    applies to this call alone, and nothing is stored.
    """
    given, chosen = as_task(task), load_settings(config, **settings)
    result = _solve(given.puzzle, chosen, _numbered(start))
    for warning in result.warnings:
        warn(warning, stacklevel=2)
    return replace(result, answers=given.answers)


def _numbered(start: Iterable[str] | str) -> dict[str, str]:
    """Sources, by the names that warnings give them."""
    sources = [start] if isinstance(start, str) else list(start)
    for source in sources:
        if not isinstance(source, str):
            raise TypeError(f"start takes Python source as text, not a {type(source).__name__}")
    return {str(number): source for number, source in enumerate(sources, 1)}


def _solve(puzzle: Puzzle, settings: Settings, start: dict[str, str]) -> Result:
    if not settings.needs_models:
        return solve_task(puzzle, settings, start=start)
    from arcfast.solver.llm import RunModels

    with closing(RunModels(settings, [puzzle])) as models:
        models.check()
        result = solve_task(puzzle, settings, models=models, start=start)
        if models.meter.failure:
            raise models.meter.failure
        return result
