"""A swarm of specialist particles, which start from hypotheses and move by their velocities."""

from collections.abc import Sequence
from functools import partial

from arcfast import programs
from arcfast.optimize import Evaluation, Problem, Request, Swarm
from arcfast.solver.candidate import Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.embedding import Positions
from arcfast.solver.native.finishing import Finisher
from arcfast.solver.native.proposer import NativeProposer
from arcfast.solver.ranking import Conclusion, reason_for
from arcfast.solver.result import Waypoint
from arcfast.solver.roles import Proposer, Roles
from arcfast.solver.settings.sections import SwarmSection
from arcfast.solver.strategies import proposer_for

# Where a particle starts if it is given no usable program, in the order of the specialities.
_FALLBACKS = (
    "rotate(grid)",
    "flip(grid, 1)",
    "flip(grid, 0)",
    "crop_to_content(grid)",
    "grid",
    "rotate(grid, 2)",
)


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    return swarm_with(context, roles, start, context.settings.swarm)


def swarm_with(
    context: Context, roles: Roles, start: Sequence[Candidate], settings: SwarmSection
) -> Conclusion:
    if any(candidate.complete for candidate in start):
        return Conclusion.of(True)
    proposer = proposer_for(context, roles, settings.proposer)
    hypotheses = proposer.hypothesize(settings.hypotheses) if settings.hypotheses else []
    finisher = Finisher(context, settings.finish if isinstance(proposer, NativeProposer) else 0)
    propose = partial(_propose, context, proposer, hypotheses, bool(start))

    def propose_and_finish(requests: Sequence[Request[Candidate]]) -> list[list[Candidate]]:
        groups = propose(requests)
        for group in filter(None, groups):
            finisher.finish(by_merit(group)[0])
        return groups

    def evaluate(candidates: Sequence[Candidate]) -> list[Evaluation]:
        return list(map(finisher.evaluate, candidates))

    problem = Problem(start, propose_and_finish, evaluate, Positions(context, roles.models))
    swarm = Swarm(problem, settings, context.random)
    while not swarm.done and not proposer.spent:
        swarm.step()
    paths = [[Waypoint(m.candidate.id, x, y) for m, x, y in path] for path in swarm.paths()]
    return finisher.conclude(Conclusion(reason_for(bool(swarm.solutions)), paths=paths))


def _propose(
    context: Context,
    proposer: Proposer,
    hypotheses: Sequence[str],
    has_start: bool,
    requests: Sequence[Request[Candidate]],
) -> list[list[Candidate]]:
    """The proposer's programs, with a fallback for each particle that would have no start."""
    groups = proposer.propose(requests, hypotheses)
    if proposer.spent and (has_start or any(groups)):
        return groups  # the swarm has a member, and will not move again
    for request, group in zip(requests, groups, strict=True):
        if request.aim == "fresh" and not group:
            fallback = _FALLBACKS[(request.particle or 0) % len(_FALLBACKS)]
            group += context.evaluate([Draft(programs.parse(fallback), "fallback")])
    return groups
