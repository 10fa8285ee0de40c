"""Runs a strategy on a task until it or a limit stops, then answers."""

import threading
from collections.abc import Sequence

from arcfast.solver.attempts import choose_attempts
from arcfast.solver.candidate import Draft, Program
from arcfast.solver.context import Context
from arcfast.solver.limits import Limits, Stop
from arcfast.solver.protocols import Executor, Journal, Models
from arcfast.solver.result import Result, StopReason
from arcfast.solver.settings import Settings
from arcfast.solver.strategies import load_strategy
from arcfast.tasks import Puzzle


def solve_task(
    task: Puzzle,
    settings: Settings,
    *,
    journal: Journal | None = None,
    executor: Executor | None = None,
    models: Models | None = None,
    start: Sequence[Program] = (),
    share: float | None = None,
    interrupt: threading.Event | None = None,
) -> Result:
    """Solves one task.

    `start` holds programs to begin from. `share` is the task's part of a run's deadline, in
    seconds. Setting `interrupt` ends the search before its next step.
    """
    if settings.needs_models and models is None:
        raise ValueError("the settings name a model, but no models were given")
    strategy = load_strategy(settings.strategy)
    limits = Limits(settings, share, interrupt)
    context = Context(task, settings, limits, journal, executor, models)
    try:
        given = context.evaluate([Draft(program, "start") for program in start])
        reason = strategy(context, given)
        limits.check_halted()  # its last step may have been cut short
        return _answer(context, reason)
    except Stop as stop:
        return _answer(context, stop.reason, stop.detail)


def _answer(context: Context, reason: StopReason, detail: str = "") -> Result:
    ranked = context.ranking(context.candidates)
    offers = choose_attempts(context.task, ranked, context.votes)
    authors = {author for pair in offers for _, author in pair}
    return Result(
        task_id=context.task.id,
        attempts=[(first[0], second[0]) for first, second in offers],
        authors=[(first[1], second[1]) for first, second in offers],
        candidates=context.candidates,
        chosen=[c.id for place, c in enumerate(ranked) if place == 0 or c.id in authors],
        stop_reason=reason,
        sure=context.sure,
        paths=context.paths,
        evaluations=context.limits.evaluations,
        calls=context.limits.calls,
        seconds=context.limits.elapsed,
        detail=detail,
    )
