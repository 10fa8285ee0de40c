"""Specialist particles, warmed by hypotheses and steered by their velocities."""

from collections.abc import Sequence
from functools import partial

from arcfast import programs
from arcfast.optimize import Evaluation, Problem, Request, Swarm
from arcfast.solver.candidate import Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.embedding import Positions
from arcfast.solver.native.finishing import Finisher
from arcfast.solver.native.proposer import NativeProposer
from arcfast.solver.ranking import Conclusion, ending
from arcfast.solver.result import Waypoint
from arcfast.solver.roles import Proposer, Roles
from arcfast.solver.strategies import proposer_for

# Where each role starts if it is given no usable program, in the order of ROLES.
_FALLBACKS = (
    "rotate(grid)",
    "flip(grid, 1)",
    "flip(grid, 0)",
    "crop_to_content(grid)",
    "grid",
    "rotate(grid, 2)",
)


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    if any(candidate.complete for candidate in start):
        return Conclusion.of(True)
    settings = context.settings.swarm
    proposer = proposer_for(context, roles, settings.proposer)
    hypotheses = proposer.hypothesize(settings.hypotheses) if settings.hypotheses else []
    finisher = Finisher(context, settings.finish if isinstance(proposer, NativeProposer) else 0)
    propose = partial(_propose, context, proposer, hypotheses, bool(start))

    def propose_and_finish(requests: Sequence[Request[Candidate]]) -> list[list[Candidate]]:
        broods = propose(requests)
        for brood in filter(None, broods):
            finisher.finish(by_merit(brood)[0])
        return broods

    def evaluate(candidates: Sequence[Candidate]) -> list[Evaluation]:
        return list(map(finisher.evaluate, candidates))

    problem = Problem(start, propose_and_finish, evaluate, Positions(context, roles.models))
    swarm = Swarm(problem, settings, context.random)
    while not swarm.done and not proposer.spent:
        swarm.step()
    paths = [[Waypoint(m.candidate.id, x, y) for m, x, y in path] for path in swarm.paths()]
    return finisher.conclude(Conclusion(ending(bool(swarm.solutions)), paths=paths))


def _propose(
    context: Context,
    proposer: Proposer,
    hypotheses: Sequence[str],
    seated: bool,
    requests: Sequence[Request[Candidate]],
) -> list[list[Candidate]]:
    broods = proposer.propose(requests, hypotheses)
    if proposer.spent and (seated or any(broods)):
        return broods  # the swarm has somewhere to stand, and will not move again
    for request, brood in zip(requests, broods, strict=True):
        if request.aim == "fresh" and not brood:
            fallback = _FALLBACKS[(request.particle or 0) % len(_FALLBACKS)]
            brood += context.evaluate([Draft(programs.parse(fallback), "fallback")])
    return broods
