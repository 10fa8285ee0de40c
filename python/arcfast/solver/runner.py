"""Runs a strategy on a task until it or a limit stops, then answers."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from arcfast import _core
from arcfast.solver.budget import Budget
from arcfast.solver.candidate import Candidate, Draft, Program
from arcfast.solver.context import Context
from arcfast.solver.protocols import Executor, Journal
from arcfast.solver.ranking import Conclusion, explain, predict, votes_by_rank
from arcfast.solver.result import Result, StopReason
from arcfast.solver.roles import Models, Roles
from arcfast.solver.settings import Settings
from arcfast.solver.strategies import load_strategy
from arcfast.tasks import Puzzle

ALL_UNUSABLE = "no reply held a usable program"
_STARTS_FRACTION = 0.25  # of a time limit, so that a start program that loops leaves the rest
_RESUMABLE = (StopReason.COST, StopReason.SUSPENDED, StopReason.INTERRUPTED)


def solve_task(
    task: Puzzle,
    settings: Settings,
    *,
    journal: Journal | None = None,
    executor: Executor | None = None,
    models: Models | None = None,
    start: Mapping[str, Program] | None = None,
    carried: Sequence[Program] = (),
    share: float | None = None,
    interrupt: threading.Event | None = None,
    search_only: bool = False,
    searches: dict[str, Any] | None = None,
) -> Result:
    """Solves one task.

    Args:
        task: The examples and the test inputs.
        settings: The strategy, its parameters and its limits.
        journal: Where replies are stored, and replayed from when the task is resumed.
        executor: Where CPU work runs; by default, in this thread.
        models: The run's models, if the settings name any.
        start: The user's programs to begin from, by name.
        carried: More such programs, kept from a journal that could not be replayed.
        share: The task's part of a run's deadline, in seconds.
        interrupt: Setting it ends every wait.
        search_only: Whether to stop, as at a deadline, before the first call to a model.
        searches: Keeps finished native searches for a later call on the same task.
    """
    if settings.needs_models and models is None:
        raise ValueError("the settings name a model, but no models were given")
    strategy = load_strategy(settings.strategy)
    budget = Budget(settings, share, interrupt, search_only=search_only)
    context = Context(
        task, settings, budget, journal, executor, {} if searches is None else searches
    )
    start = start or {}
    drafts = [Draft(program, "start") for program in (*start.values(), *carried)]
    given = context.evaluate(drafts, _STARTS_FRACTION) if drafts else []
    roles = Roles(models, models.judge(context) if models and settings.model else None)
    conclusion = strategy(context, roles, [c for c in dict.fromkeys(given) if c.runs])
    return _answer(context, conclusion, list(_failures(dict(zip(start, given, strict=False)))))


def _answer(context: Context, conclusion: Conclusion, warnings: Sequence[str]) -> Result:
    """Ranks the predictions. If no program gave any grid, the identity stands in."""
    if not any(candidate.runs for candidate in context.candidates):
        context.evaluate([Draft(_core.Program(), "fallback")])
    ranked = sorted(conclusion.rank(context.candidates), key=lambda candidate: not candidate.runs)
    votes = conclusion.votes or votes_by_rank(context.task, ranked)
    predictions = predict(context.task, ranked, votes, conclusion.doubt)
    # Votes are pooled for each test input, so the first attempts may be another program's.
    firsts, basis = {ranking[0].author for ranking in predictions}, conclusion.basis
    if ranked[0].id not in firsts and len(firsts) == 1 and (first := firsts.pop()) is not None:
        ranked.sort(key=lambda candidate: candidate.id != first)
        basis = "its predictions have the most votes"
    authors = {attempt.author for ranking in predictions for attempt in ranking[:2]}
    reason, detail = _stop_reason(context, conclusion)
    return Result(
        task_id=context.task.id,
        predictions=predictions,
        candidates=context.candidates,
        chosen=[c.id for place, c in enumerate(ranked) if place == 0 or c.id in authors],
        stop_reason=reason,
        sure=conclusion.sure,
        paths=list(conclusion.paths),
        evaluations=context.budget.evaluations,
        calls=context.budget.calls,
        seconds=context.budget.elapsed,
        detail=detail,
        why=explain(ranked, basis),
        search_components=conclusion.search_components,
        warnings=warnings,
    )


def count_causes(counts: Iterable[tuple[str, int]]) -> str:
    """Why replies were unusable, in words such as "2 cut off, 1 no code"."""
    return ", ".join(f"{count} {cause.replace('_', ' ')}" for cause, count in counts)


def _stop_reason(context: Context, conclusion: Conclusion) -> tuple[StopReason, str]:
    """With its detail. A task that got only unusable replies is unfinished, not missed."""
    reason, replies = context.budget.stopped or conclusion.reason, context.replies
    if replies and not replies["usable"] and reason not in (StopReason.FIT, *_RESUMABLE):
        causes = count_causes(replies.most_common())
        return StopReason.SUSPENDED, f"{ALL_UNUSABLE} ({causes}); the run's report shows them"
    return reason, context.budget.detail


def _failures(given: Mapping[str, Candidate]) -> Iterator[str]:
    """A warning for each start program that failed on some input."""
    for name, candidate in given.items():
        if errors := list(filter(None, candidate.errors)):
            where = f"{len(errors)} of {len(candidate.errors)} inputs"
            yield f"start program {name} failed on {where}: {errors[0]}"
