"""The best of N independent programs: the baseline that learns nothing."""

from collections.abc import Sequence

from arcfast.optimize import Request
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.ranking import Conclusion
from arcfast.solver.roles import Roles
from arcfast.solver.strategies import proposer_for


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    settings, proposer = context.settings.sample, proposer_for(context, roles)
    latest, left = start, settings.count
    while not (found := any(c.complete for c in latest)) and left and not proposer.spent:
        count = min(left, settings.batch)
        left -= count
        latest = [c for group in proposer.propose([Request("fresh")] * count) for c in group]
    return Conclusion.of(found)
