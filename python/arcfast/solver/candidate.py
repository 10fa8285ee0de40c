"""A program before and after it is run on a task."""

from dataclasses import dataclass, field
from typing import TypeAlias

from arcfast import _core
from arcfast.tasks import Grid

# A native tree, or Python source that defines `transform(grid)`.
Program: TypeAlias = _core.Program | str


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
    step: int
    seconds: float  # since the task was started
    outputs: tuple[Grid | None, ...]  # for each example
    predictions: tuple[Grid | None, ...]  # for each test input
    errors: tuple[str | None, ...]  # for each example, then each test input
    pair_fitness: tuple[float, ...]
    pair_accuracy: tuple[float, ...]  # the share of right cells; 0 for a wrong shape
    penalty: float
    behaviour: int  # a hash of its outputs and predictions
    # What strategies and judges add, such as "transfer".
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def source(self) -> str:
        return self.program if isinstance(self.program, str) else self.program.source

    @property
    def exact_pairs(self) -> int:
        return self.pair_accuracy.count(1.0)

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
        return sum(self.pair_fitness) / len(self.pair_fitness)

    @property
    def fitness(self) -> float:
        return max(0.0, self.raw_fitness - self.penalty)

    @property
    def merit(self) -> float:
        """Fitness, lifted so that no penalty puts a fit behind a miss."""
        return self.fitness + self.fits
