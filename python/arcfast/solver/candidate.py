"""A program before and after it is run on a task."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from arcfast import _core
from arcfast.tasks import Grid

# A native tree, or Python source that defines `transform(grid)`.
Program: TypeAlias = _core.Program | str
NO_ID = -1  # of a candidate that has been scored, but is not in the task's list yet


class Merit(NamedTuple):
    """The order of programs, where there is no evidence beyond the examples; higher is better."""

    exact_pairs: int
    complete: bool
    fitness: float


@dataclass(frozen=True)
class Draft:
    """A program that has not been run."""

    program: Program
    origin: str  # what made it: "search", "mutate", "coder"...
    parents: tuple[int, ...] = ()  # candidates' ids, the primary first
    explanation: str = ""
    change: str = ""  # how it differs from its primary parent, for the learning log
    exchange: str | None = None  # the journal key of the reply that it came from


@dataclass(frozen=True, eq=False, kw_only=True)
class Candidate(Draft):
    """A program with what it does on a task. Where it fails on an input, the grid is None."""

    id: int  # its place in `Result.candidates`
    step: int  # of the strategy, when it was found
    seconds: float  # from the task's start until it was found
    outputs: tuple[Grid | None, ...]  # for each example
    predictions: tuple[Grid | None, ...]  # for each test input
    errors: tuple[str | None, ...]  # for each example, then each test input
    pair_fitness: tuple[float, ...]
    pair_accuracy: tuple[float, ...]  # the share of right cells; 0 for a wrong shape
    penalty: float
    behaviour: int  # a hash of its outputs and predictions
    # What strategies and judges add, such as "transfer".
    scores: dict[str, float] = field(default_factory=dict)

    @cached_property
    def source(self) -> str:
        return self.program if isinstance(self.program, str) else self.program.source

    @property
    def exact_pairs(self) -> int:
        """How many examples it gets right."""
        return self.pair_accuracy.count(1.0)

    @property
    def runs(self) -> bool:
        """Whether it gives a grid for any input at all."""
        return not all(self.errors)

    @property
    def fits(self) -> bool:
        """Whether it reproduces every example, whatever its penalty."""
        return self.exact_pairs == len(self.pair_accuracy)

    @property
    def complete(self) -> bool:
        """Whether it fits and gives a grid for every test input."""
        return self.fits and all(grid is not None for grid in self.predictions)

    @property
    def raw_fitness(self) -> float:
        """Before the penalty."""
        return sum(self.pair_fitness) / len(self.pair_fitness)

    @property
    def fitness(self) -> float:
        return max(0.0, self.raw_fitness - self.penalty)

    @property
    def objective(self) -> float:
        """What `swarm` and `single` climb: fitness, with every fit lifted above every miss.

        It is not `merit`, since a search must be free to lose an example on its way to a fit.
        """
        return self.fitness + self.fits

    @property
    def merit(self) -> Merit:
        return Merit(self.exact_pairs, self.complete, self.fitness)


def by_merit(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The best first, and the earliest of equals."""
    return sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)
