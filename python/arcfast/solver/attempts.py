"""From ranked candidates to two different attempts for each test input."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from arcfast.solver.candidate import Candidate
from arcfast.tasks import Grid, Puzzle

# Orders all of a task's candidates, best first.
Ranking = Callable[[Sequence[Candidate]], list[Candidate]]
Offer = tuple[Grid, int | None]


def by_merit(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Fits first, then by exact examples and fitness; the earliest of equals."""
    return sorted(candidates, key=lambda c: (-c.exact_pairs, -c.fitness))


def leading(first: Sequence[Candidate]) -> Ranking:
    """Puts `first` ahead in the order given, except that any fit comes before any miss."""

    def ranking(candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(dict.fromkeys([*first, *by_merit(candidates)]), key=lambda c: not c.fits)

    return ranking


def agree(candidates: Sequence[Candidate]) -> bool:
    """Whether there are several, and all predict the same grid for every test input."""
    return len(candidates) > 1 and all(
        all(map(same_grid, candidates[0].predictions, other.predictions))
        for other in candidates[1:]
    )


def choose_attempts(
    task: Puzzle, ranked: Sequence[Candidate], votes: Sequence[Grid | None] = ()
) -> list[tuple[Offer, Offer]]:
    """For each test input, the first two different grids and their authors' ids."""
    chosen = []
    for index, grid in enumerate(task.test_inputs):
        offers: list[tuple[Grid | None, int | None]] = [
            *((candidate.predictions[index], candidate.id) for candidate in ranked),
            *((guess, None) for guess in _guesses(task, grid)),
        ]
        if votes and (voted := votes[index]) is not None:
            author = next((author for offer, author in offers if same_grid(offer, voted)), None)
            offers.insert(0, (voted, author))
        distinct = _distinct(offers)
        chosen.append((next(distinct), next(distinct)))
    return chosen


def same_grid(a: Grid | None, b: Grid | None) -> bool:
    return a is not None and b is not None and np.array_equal(a, b)


def _distinct(offers: Iterable[tuple[Grid | None, int | None]]) -> Iterator[Offer]:
    seen: list[Grid] = []
    for grid, author in offers:
        if grid is not None and not any(same_grid(grid, other) for other in seen):
            seen.append(grid)
            yield grid, author


def _guesses(task: Puzzle, grid: Grid) -> list[Grid]:
    """Valid grids for when the programs give fewer than two. The last differs from the first."""
    return [grid, task.examples[0].output, (grid + 1) % 10]
