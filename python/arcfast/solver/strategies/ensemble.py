"""Independent runs of other strategies, pooled by a weighted vote on each cell."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice

import numpy as np

from arcfast.solver.attempts import agree, by_merit, leading, same_grid
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.native import AllowanceSpent, NativeProposer
from arcfast.solver.result import StopReason
from arcfast.solver.settings import Member
from arcfast.solver.strategies import load_strategy
from arcfast.tasks import Grid


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    settings = context.settings.ensemble
    voters: dict[str, Candidate] = {}  # each run's best, by source
    for name in islice(cycle(settings.members), settings.runs):
        first = len(context.evaluated)
        try:
            _run_member(context, name, start)
        finally:  # a run that a limit cuts short still votes
            for best in context.ranking([*start, *context.evaluated[first:]])[:1]:
                voters.setdefault(best.source, best)
            _state_votes(context, list(voters.values()))
        fits = [voter for voter in voters.values() if voter.complete]
        if len(fits) >= settings.fits:
            break
    accepted = _hear_judge(context, list(voters.values()))
    enough = len(fits) >= settings.fits
    context.sure = enough and accepted and agree(fits)
    return StopReason.FIT if enough else StopReason.EXHAUSTED


def vote(ballots: Sequence[tuple[Grid, float]]) -> Grid | None:
    """The heaviest shape, then each cell's heaviest colour. Ties go to the first seen."""
    if not ballots:
        return None
    shapes: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for grid, weight in ballots:
        shapes[grid.shape] += weight
    shape = max(shapes, key=shapes.__getitem__)
    grids = np.array([grid for grid, _ in ballots if grid.shape == shape])
    weights = np.array([weight for grid, weight in ballots if grid.shape == shape])
    support = np.array([np.tensordot(weights, grids == grid, axes=1) for grid in grids])
    winner: Grid = np.take_along_axis(grids, support.argmax(axis=0, keepdims=True), axis=0)[0]
    return winner


def _run_member(context: Context, name: Member, start: Sequence[Candidate]) -> None:
    context.ranking = by_merit
    if context.settings.model is None:
        context.proposer = NativeProposer(context, context.settings.ensemble.evaluations)
    with suppress(AllowanceSpent):
        load_strategy(name)(context, start)


def _hear_judge(context: Context, voters: list[Candidate]) -> bool:
    """Each rejection removes the voters behind the vote, if others remain. Gives the verdict."""
    for _ in range(context.settings.ensemble.rejections):
        voted = [grid for grid in context.votes if grid is not None]
        if not context.judge or len(voted) < len(context.votes) or context.judge.accepts(voted):
            return True
        groups = [[v for v in voters if v is voter or agree([v, voter])] for voter in voters]
        behind = (g for g in groups if all(map(same_grid, g[0].predictions, voted)))
        rejected = next(behind, max(groups, key=len))
        voters = [voter for voter in voters if voter not in rejected]
        if not any(_weight(context, voter) for voter in voters):
            break
        _state_votes(context, voters)
    return not context.settings.ensemble.rejections


def _weight(context: Context, voter: Candidate) -> float:
    settings = context.settings.ensemble
    if voter.fits:
        return 1
    return settings.near_weight if voter.raw_fitness >= settings.near_fitness else 0


def _state_votes(context: Context, voters: Sequence[Candidate]) -> None:
    weighted = [(voter, weight) for voter in voters if (weight := _weight(context, voter))]
    context.votes = [
        vote([(grid, w) for voter, w in weighted if (grid := voter.predictions[index]) is not None])
        for index in range(len(context.task.test_inputs))
    ]
    context.ranking = leading(voters)
    context.sure = False
