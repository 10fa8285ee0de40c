"""Specialist particles, warmed by hypotheses and steered by their velocities."""

from collections.abc import Sequence
from functools import partial

from arcfast import programs
from arcfast.optimize import Evaluation, Problem, Request, Swarm
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.embedders import embed
from arcfast.solver.result import StopReason, Waypoint

# Where each role starts if it is given no usable program, in the order of ROLES.
_FALLBACKS = (
    "rotate(grid)",
    "flip(grid, 1)",
    "flip(grid, 0)",
    "crop_to_content(grid)",
    "grid",
    "rotate(grid, 2)",
)


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    if any(candidate.complete for candidate in start):
        return StopReason.FIT
    settings = context.settings.swarm
    hypotheses = context.proposer.hypothesize(settings.hypotheses) if settings.hypotheses else []
    problem = Problem(
        start, partial(_propose, context, hypotheses), _evaluate, partial(embed, context)
    )
    swarm = Swarm(problem, settings, context.random)
    try:
        swarm.run()
    finally:
        context.paths = [
            [Waypoint(member.candidate.id, x, y) for member, x, y in path] for path in swarm.paths()
        ]
    return StopReason.FIT if swarm.solutions else StopReason.EXHAUSTED


def _propose(
    context: Context, hypotheses: Sequence[str], requests: Sequence[Request[Candidate]]
) -> list[list[Candidate]]:
    broods = context.propose(requests, hypotheses)
    for request, brood in zip(requests, broods, strict=True):
        if request.aim == "fresh" and not brood:
            fallback = _FALLBACKS[(request.particle or 0) % len(_FALLBACKS)]
            brood += context.evaluate([Draft(programs.parse(fallback), "fallback")])
    return broods


def _evaluate(candidates: Sequence[Candidate]) -> list[Evaluation]:
    return [Evaluation(candidate.merit, solved=candidate.complete) for candidate in candidates]
