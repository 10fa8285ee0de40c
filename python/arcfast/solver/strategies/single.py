"""One repair loop: the baseline that follows a single line of programs."""

from collections.abc import Sequence

from arcfast.optimize import Request
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.ranking import Conclusion
from arcfast.solver.roles import Roles
from arcfast.solver.strategies import proposer_for

_FAILURES_SHOWN = 3  # to a model, as programs to avoid


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    proposer = proposer_for(context, roles)
    best = max(start, key=_height, default=None)
    failures: list[Candidate] = []
    for _ in range(context.settings.single.rounds + (best is None)):
        if proposer.spent or (best and best.complete):
            break
        radical = context.random.random() < context.settings.single.radical
        request: Request[Candidate] = (
            Request("mutate", (best,), radical=radical, avoid=tuple(failures[-_FAILURES_SHOWN:]))
            if best
            else Request("fresh")
        )
        for candidate in proposer.propose([request])[0]:
            if best is None or _height(candidate) >= _height(best):
                best = candidate
            else:
                failures.append(candidate)
    return Conclusion.of(best is not None and best.complete)


def _height(candidate: Candidate) -> tuple[bool, float]:
    """The swarm's order, so that the two differ only in how they explore."""
    return candidate.complete, candidate.objective
