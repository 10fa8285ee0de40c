"""Independent runs of other strategies, pooled by a weighted vote on each cell."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.native.proposer import NativeProposer
from arcfast.solver.ranking import (
    FIT,
    MISS,
    Conclusion,
    Vote,
    agree,
    fits_first,
    reason_for,
    votes_by_rank,
)
from arcfast.solver.roles import Judge, Roles
from arcfast.solver.settings import MemberName
from arcfast.solver.strategies import load_strategy
from arcfast.tasks import Grid
from arcfast.tasks.grids import same_grid


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    settings = context.settings.ensemble
    voters: dict[str, Candidate] = {}  # each run's best, by source
    components: dict[str, int] = {}
    for name in islice(cycle(settings.members), settings.runs):
        first = len(context.evaluated)
        member = _run_member(context, roles, name, start)
        own = dict.fromkeys([*start, *context.evaluated[first:]])
        for best in [candidate for candidate in member.rank(own) if candidate in own][:1]:
            voters.setdefault(best.source, best)  # a run that a limit cuts short still votes
        components |= member.search_components
        fits = [voter for voter in voters.values() if voter.complete]
        if len(fits) >= settings.fits or context.budget.stopped:
            break
    remaining, accepted = _apply_judge(context, roles.judge, list(voters.values()))
    ranked = fits_first([*remaining, *by_merit(context.candidates)])
    # The vote on each cell comes first, with twice the weight of the best program.
    votes = [v._replace(weight=v.weight / 2) for v in votes_by_rank(context.task, ranked)]
    if any(_weight(context, voter) for voter in remaining):
        votes.insert(
            0, Vote(_pooled_predictions(context, remaining), FIT if ranked[0].fits else MISS)
        )
    enough = len(fits) >= settings.fits
    sure = enough and accepted and agree(fits) and not context.budget.stopped
    basis = "it is the best of one of the ensemble's runs"
    return Conclusion(
        reason_for(enough), ranked, basis, votes, sure=sure, search_components=components
    )


def vote_on_cells(weighted_grids: Sequence[tuple[Grid, float]]) -> Grid | None:
    """The heaviest shape, then each cell's heaviest colour. Ties go to the first seen."""
    if not weighted_grids:
        return None
    shapes: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for grid, weight in weighted_grids:
        shapes[grid.shape] += weight
    shape = max(shapes, key=shapes.__getitem__)
    grids = np.array([grid for grid, _ in weighted_grids if grid.shape == shape])
    weights = np.array([weight for grid, weight in weighted_grids if grid.shape == shape])
    support = np.array([np.tensordot(weights, grids == grid, axes=1) for grid in grids])
    winner: Grid = np.take_along_axis(grids, support.argmax(axis=0, keepdims=True), axis=0)[0]
    return winner


def _run_member(
    context: Context, roles: Roles, name: MemberName, start: Sequence[Candidate]
) -> Conclusion:
    if context.settings.model is None:
        roles = roles._replace(
            proposer=NativeProposer(context, context.settings.ensemble.evaluations)
        )
    return load_strategy(name)(context, roles, start)


def _apply_judge(
    context: Context, judge: Judge | None, voters: list[Candidate]
) -> tuple[list[Candidate], bool]:
    """The voters that remain, and whether the judge accepted their vote.

    A rejection removes the voters behind the vote, unless that would leave none.
    """
    for _ in range(context.settings.ensemble.rejections):
        voted = [grid for grid in _pooled_predictions(context, voters) if grid is not None]
        if not judge or len(voted) < len(context.task.test_inputs) or judge.accepts(voted):
            return voters, True
        groups = [[v for v in voters if v is voter or agree([v, voter])] for voter in voters]
        behind = (g for g in groups if all(map(same_grid, g[0].predictions, voted)))
        rejected = next(behind, max(groups, key=len))
        others = [voter for voter in voters if voter not in rejected]
        if not any(_weight(context, voter) for voter in others):
            break
        voters = others
    return voters, not context.settings.ensemble.rejections


def _weight(context: Context, voter: Candidate) -> float:
    """Its weight in the vote on each cell."""
    settings = context.settings.ensemble
    if voter.fits:
        return 1
    return settings.near_weight if voter.raw_fitness >= settings.near_fitness else 0


def _pooled_predictions(context: Context, voters: Sequence[Candidate]) -> list[Grid | None]:
    weighted = [(voter, weight) for voter in voters if (weight := _weight(context, voter))]
    return [
        vote_on_cells(
            [(grid, w) for voter, w in weighted if (grid := voter.predictions[index]) is not None]
        )
        for index in range(len(context.task.test_inputs))
    ]
