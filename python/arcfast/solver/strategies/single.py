"""One repair loop: the baseline that follows a single line of programs."""

from collections.abc import Sequence

from arcfast.optimize import Request
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.result import StopReason

_FAILURES_SHOWN = 3


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    best = max(start, key=_rank, default=None)
    failures: list[Candidate] = []
    for _ in range(context.settings.single.rounds + (best is None)):
        if best and best.complete:
            break
        radical = context.random.random() < context.settings.single.radical
        request: Request[Candidate] = (
            Request("mutate", (best,), radical=radical, avoid=tuple(failures[-_FAILURES_SHOWN:]))
            if best
            else Request("fresh")
        )
        for candidate in context.propose([request])[0]:
            if best is None or _rank(candidate) >= _rank(best):
                best = candidate
            else:
                failures.append(candidate)
    return StopReason.FIT if best and best.complete else StopReason.EXHAUSTED


def _rank(candidate: Candidate) -> tuple[bool, float]:
    return candidate.complete, candidate.merit
