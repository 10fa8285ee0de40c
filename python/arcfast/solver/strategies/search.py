"""The native search: no model and no random choices, with programs ranked by their length."""

from collections.abc import Sequence

from arcfast.solver.budget import searches_alone
from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.measures import changes_nothing
from arcfast.solver.native.search import admit_answers, run_search, work_for
from arcfast.solver.native.sweep import sweep
from arcfast.solver.ranking import BASIS_SHORTER, FIT, Conclusion, Vote, reason_for
from arcfast.solver.result import StopReason
from arcfast.solver.roles import Roles

_UNLIMITED = 2**62  # work, where only time ends the search
_SWEEP_SECONDS = 2  # a start that is offered on every task is wrong for most of them


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    return search_with(context, start, context.budget.limits[StopReason.EFFORT])


def search_with(context: Context, start: Sequence[Candidate], effort: float | None) -> Conclusion:
    """With no effort given, only time ends the search."""
    budget = context.budget
    start = [*start, *_with_other_constants(context, start)]
    work = _UNLIMITED if effort is None else work_for(effort)
    searched = run_search(
        context, f"{context.next_step()}/search", start, work, wait_for_worker=True
    )
    if searched is None:
        return Conclusion.of(False)
    found = searched.findings
    if searches_alone(context.settings):
        budget.evaluations += found.nodes

    # Fits do not come first: a short program with one wrong cell can beat a long one with none.
    leaders = admit_answers(context, searched)
    votes = [
        Vote(candidate.predictions, answer.probability, candidate)
        for candidate, answer in zip(leaders, found.answers, strict=True)
    ]
    doubt = max(0.0, 1 - sum(vote.weight for vote in votes))
    sure = found.sure and leaders[0].fits
    # But a fit that somebody wrote is no coincidence, however long it is.
    if not leaders[0].complete and (given := [c for c in by_merit(start) if c.complete][:1]):
        leaders = given + leaders
        votes.insert(0, Vote(given[0].predictions, FIT, given[0]))
    cut_short = StopReason.EFFORT if found.work > work else budget.time_reason
    return Conclusion(
        cut_short if found.cut_short else reason_for(sure),
        leaders,
        BASIS_SHORTER,
        votes,
        doubt,
        sure,
        search_components=found.components,
    )


def _with_other_constants(context: Context, start: Sequence[Candidate]) -> list[Candidate]:
    """A wrong constant often loses what no later step can restore, so the best start is swept."""
    written = [c for c in by_merit(start) if isinstance(c.program, str)]
    if not written or changes_nothing(written[0], context.task):
        return []
    swept = sweep(context, written[0], _SWEEP_SECONDS)
    return context.evaluate([swept]) if swept else []
