"""Independent conversations with a model in an interpreter, until their answers agree."""

from collections import Counter
from collections.abc import Sequence

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.measures import changes_nothing, nearly_right
from arcfast.solver.ranking import (
    BASIS_AGREEMENT,
    FIT,
    MISS,
    STATED,
    Conclusion,
    Vote,
    by_votes,
    grid_key,
    reason_for,
)
from arcfast.solver.roles import Attempt, Repair, ReplRunner, Roles

_SECOND_ATTEMPT = 0.25  # of the weight that it would have as the first


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    if any(candidate.complete for candidate in start):
        return Conclusion.of(True)
    assert roles.models is not None, "the settings have checked"
    return converse_until_agreed(context, roles.models.repl(context), start)


def converse_until_agreed(
    context: Context,
    repl: ReplRunner,
    start: Sequence[Candidate],
    repair: Repair | None = None,
) -> Conclusion:
    """Runs as few conversations at a time as could settle the task.

    No conversation sees another's work. Only the first is given the best of `start`.
    """
    settings = context.settings.repl
    misses = (c for c in by_merit(start) if not (c.complete or changes_nothing(c, context.task)))
    given = [Request("mutate", (miss,)) for miss in misses][:1]
    finished: list[list[Attempt]] = []
    while (wanted := settings.agreement - _agreeing(context, finished)) > 0:
        count = min(wanted, settings.conversations - len(finished))
        if not count or context.budget.stopped:
            break
        requests = [*given, *[Request[Candidate]("fresh")] * count][:count]
        finished += repl.converse(requests, repair)
        given = []
    votes = [
        Vote(attempt.grids, _weight(context, attempt) * _SECOND_ATTEMPT**place, attempt.author)
        for attempts in finished
        for place, attempt in enumerate(attempts)
    ]
    confirmed = [attempts for attempts in finished if attempts and attempts[0].fits]
    sure = _agreeing(context, confirmed) >= settings.agreement
    return Conclusion(reason_for(wanted <= 0), by_votes(votes), BASIS_AGREEMENT, votes, sure=sure)


def _weight(context: Context, attempt: Attempt) -> float:
    if attempt.fits:
        return FIT
    return STATED if attempt.author is None or nearly_right(attempt.author, context.task) else MISS


def _agreeing(context: Context, finished: Sequence[Sequence[Attempt]]) -> int:
    """How many first attempts agree, on the test input where fewest do.

    A program that the examples plainly refute agrees with nothing.
    """
    firsts = [first for first, *_ in filter(None, finished) if _weight(context, first) > MISS]
    counts = [
        Counter(grid_key(grid) for first in firsts if (grid := first.grids[test]) is not None)
        for test in range(len(context.task.test_inputs))
    ]
    return min(max(count.values(), default=0) for count in counts)
