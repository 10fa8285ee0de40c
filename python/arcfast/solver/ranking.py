"""From a strategy's conclusion to ranked predictions, with their probabilities.

A conclusion holds weighted votes, and a weight for the chance that none is right: the doubt. A
grid's probability is the weight of the votes for it, over that of all the votes and the doubt.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.result import Prediction, StopReason, Waypoint
from arcfast.tasks import Grid, Puzzle
from arcfast.tasks.grids import same_grid

# The weights of votes, beside a doubt of 1. They put the evidence in order, and fit no data.
FIT = 3.0
STATED = 0.5  # a model's own answer, which the examples do not confirm
MISS = 0.05
_LEAST_DOUBT = 1e-3  # keeps odds finite
_MOST_PREDICTIONS = 10  # for each test input
# Values of `Conclusion.basis` that several strategies share.
BASIS_AGREEMENT = "more independent evidence agrees with its predictions"
BASIS_SHORTER = "the search prefers the shorter description, wrong cells and doubts included"

GridKey = tuple[tuple[int, ...], bytes]
PredictionsKey = tuple[GridKey | None, ...]


class Vote(NamedTuple):
    """Evidence that these grids are the answers."""

    grids: Sequence[Grid | None]  # for each test input
    weight: float
    author: Candidate | None = None  # the program that gives them, if any


@dataclass(frozen=True)
class Conclusion:
    """What a strategy makes of its candidates, whether it ended by itself or was stopped."""

    reason: StopReason
    leaders: Sequence[Candidate] = ()  # best first; all others follow in order of merit
    basis: str = ""  # what puts the leaders in that order, as a clause
    votes: Sequence[Vote] = ()  # by default, `votes_by_rank`
    doubt: float = 1.0
    sure: bool = False
    paths: Sequence[list[Waypoint]] = ()
    search_components: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, found: bool) -> "Conclusion":
        """For a strategy that has no order of its own."""
        return cls(reason_for(found))

    def rank(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """The leaders, and then the rest of `candidates` by merit."""
        return list(dict.fromkeys([*self.leaders, *by_merit(candidates)]))


def reason_for(found: bool) -> StopReason:
    """Why a strategy ended by itself: it found what it looked for, or it used all its rounds."""
    return StopReason.FIT if found else StopReason.EXHAUSTED


def fits_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Without repeats, the fits before the misses, and otherwise in the order given."""
    return sorted(dict.fromkeys(candidates), key=lambda candidate: not candidate.fits)


def agree(candidates: Sequence[Candidate]) -> bool:
    """Whether there are several, and all predict the same grid for every test input."""
    return len(candidates) > 1 and all(
        all(map(same_grid, candidates[0].predictions, other.predictions))
        for other in candidates[1:]
    )


def grid_key(grid: Grid) -> GridKey:
    return grid.shape, grid.tobytes()


def predictions_key(grids: Sequence[Grid | None]) -> PredictionsKey:
    return tuple(None if grid is None else grid_key(grid) for grid in grids)


def odds(probabilities: Sequence[float]) -> list[float]:
    """Each probability over the chance that none is right.

    Unlike probabilities, odds can be compared from one search to another.
    """
    doubt = max(_LEAST_DOUBT, 1 - sum(probabilities))
    return [probability / doubt for probability in probabilities]


def strongest(votes: Iterable[Vote]) -> list[Vote]:
    """The heaviest vote for each set of predictions, for searches that share their learners and so
    are no evidence for each other."""
    kept: dict[PredictionsKey, Vote] = {}
    for vote in votes:
        key = predictions_key(vote.grids)
        if key not in kept or vote.weight > kept[key].weight:
            kept[key] = vote
    return list(kept.values())


def votes_by_rank(task: Puzzle, ranked: Iterable[Candidate]) -> list[Vote]:
    """For programs that are not independent: each new set of predictions has half the weight.

    So no number of weaker programs outvotes a better one. A miss that only gives back the test
    inputs has no vote.
    """
    votes: dict[PredictionsKey, Vote] = {}
    for candidate in ranked:
        key = predictions_key(candidate.predictions)
        idle = not candidate.fits and all(map(same_grid, candidate.predictions, task.test_inputs))
        if key not in votes and any(key) and not idle:
            weight = (FIT if candidate.fits else MISS) / 2 ** len(votes)
            votes[key] = Vote(candidate.predictions, weight, candidate)
            if len(votes) == _MOST_PREDICTIONS:
                break
    return list(votes.values())


def by_votes(votes: Sequence[Vote]) -> list[Candidate]:
    """The votes' authors, by the weight behind their predictions, and then by merit."""
    tallies = [_tally(votes, test) for test in range(len(votes[0].grids))] if votes else []

    def support(candidate: Candidate) -> float:
        pairs = zip(tallies, candidate.predictions, strict=True)
        return sum(tally[grid_key(grid)] for tally, grid in pairs if grid is not None)

    authors = dict.fromkeys(vote.author for vote in votes if vote.author)
    return sorted(by_merit(authors), key=support, reverse=True)


def predict(
    task: Puzzle, ranked: Sequence[Candidate], votes: Sequence[Vote], doubt: float = 1.0
) -> list[list[Prediction]]:
    """For each test input, at least two grids. `ranked` gives their programs, and any spares."""
    total = doubt + sum(vote.weight for vote in votes)
    return [_predict(task, test, ranked, votes, total) for test in range(len(task.test_inputs))]


def explain(ranked: Sequence[Candidate], basis: str) -> str:
    """Why the first outranks the fittest; empty if it is the fittest, as the report shows it."""
    best, fittest = ranked[0], max(ranked, key=lambda candidate: candidate.fitness)
    own, other = (f"{candidate.fitness:.3f}" for candidate in (best, fittest))
    if own == other:
        return ""
    if best.exact_pairs > fittest.exact_pairs:
        basis = f"it gets {best.exact_pairs} of the examples right, against {fittest.exact_pairs}"
    elif best.scores.get("bits", math.inf) < fittest.scores.get("bits", 0):
        basis += f": {best.scores['bits']:.0f} bits, against {fittest.scores['bits']:.0f}"
    elif best.merit >= fittest.merit:
        basis = "it gives a grid for every test input"
    return (
        f"It outranks candidate {fittest.id}, whose fitness is {other} against its {own}, "
        f"because {basis}."
    )


def _tally(votes: Sequence[Vote], test: int) -> dict[GridKey, float]:
    weights: dict[GridKey, float] = defaultdict(float)
    for vote in votes:
        if (grid := vote.grids[test]) is not None:
            weights[grid_key(grid)] += vote.weight
    return weights


def _predict(
    task: Puzzle, test: int, ranked: Sequence[Candidate], votes: Sequence[Vote], total: float
) -> list[Prediction]:
    weights = _tally(votes, test)
    grids = {grid_key(grid): grid for vote in votes if (grid := vote.grids[test]) is not None}
    keys = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_PREDICTIONS]
    # Two attempts are always due, so guesses fill the list. The unchanged input is a poor one.
    given = task.test_inputs[test]
    others = (candidate.predictions[test] for candidate in ranked)
    spares = (grid for grid in others if grid is not None and not same_grid(grid, given))
    for grid in chain(spares, [task.examples[0].output, given, (given + 1) % 10]):
        if len(keys) >= 2:
            break
        if (key := grid_key(grid)) not in keys:
            keys.append(key)
            grids[key] = grid
    authors: dict[GridKey, Candidate] = {}
    for candidate in ranked:
        if (made := candidate.predictions[test]) is not None and (key := grid_key(made)) in keys:
            authors.setdefault(key, candidate)
            if len(authors) == len(keys):
                break
    return [
        Prediction(grids[key], weights[key] / total, author.source, author.id)
        if (author := authors.get(key))
        else Prediction(grids[key], weights[key] / total)
        for key in keys
    ]
