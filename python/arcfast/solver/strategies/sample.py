"""The best of N independent programs: the baseline that learns nothing."""

from collections.abc import Sequence

from arcfast.optimize import Request
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.result import StopReason


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    settings = context.settings.sample
    latest, left = start, settings.count
    while not any(candidate.complete for candidate in latest):
        if not left:
            return StopReason.EXHAUSTED
        count = min(left, settings.batch)
        left -= count
        latest = [c for brood in context.propose([Request("fresh")] * count) for c in brood]
    return StopReason.FIT
