"""`auto` without a model: the search, and then a swarm if the effort is large.

Late in a long search, new first steps from a swarm find more than further levels do.
"""

from collections.abc import Sequence
from dataclasses import replace

from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.ranking import Conclusion, by_votes, odds, strongest
from arcfast.solver.result import StopReason
from arcfast.solver.roles import Roles
from arcfast.solver.strategies.search import search_with

LEAST_EFFORT = 8  # ten times the default, at which the mix was compared with the search alone
_SWARM_SHARE = 0.25
_ITERATIONS = 10  # as in the published swarm


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    effort = context.budget.limits[StopReason.EFFORT]
    if effort is None or effort < LEAST_EFFORT or any(given.complete for given in start):
        return search_with(context, start, effort)
    searched = search_with(context, start, (1 - _SWARM_SHARE) * effort)
    if searched.reason is not StopReason.EFFORT or searched.sure:
        return searched

    # Imported here, so that a search that is enough never waits for Numba or FAISS.
    from arcfast.solver.strategies.swarm import swarm_with

    settings = context.settings.swarm
    searches = settings.particles * (1 + _ITERATIONS)
    changes = {"iterations": _ITERATIONS, "finish": _SWARM_SHARE * effort / searches}
    misses = [c for c in searched.leaders if not c.fits and not isinstance(c.program, str)]
    swarmed = swarm_with(context, roles, misses, settings.model_copy(update=changes))

    weights = odds([vote.weight for vote in searched.votes])
    own = [vote._replace(weight=w) for vote, w in zip(searched.votes, weights, strict=True)]
    votes = strongest([*own, *swarmed.votes])
    # The best of so many brief searches may be a coincidence, so the result is never sure.
    return replace(searched, leaders=by_votes(votes), votes=votes, doubt=1, paths=swarmed.paths)
