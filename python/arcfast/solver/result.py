"""What solving a task gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from arcfast.solver.candidate import Candidate
from arcfast.tasks import Grid


class StopReason(StrEnum):
    FIT = "fit"  # the strategy found what it was looking for
    EXHAUSTED = "exhausted"  # it used all its rounds
    EVALUATIONS = "evaluations"
    EFFORT = "effort"  # the native search did the work that it was allowed
    TIME = "time"
    CALLS = "calls"
    COST = "cost"
    DEADLINE = "deadline"
    SUSPENDED = "suspended"  # a model's calls kept failing, or none of its replies was usable
    INTERRUPTED = "interrupted"

    @property
    def final(self) -> bool:
        """Whether the strategy ended by itself, so that no higher limit would change the result."""
        return self in (StopReason.FIT, StopReason.EXHAUSTED)


class Waypoint(NamedTuple):
    """A position of a particle, on the two principal axes of the swarm's positions."""

    candidate: int
    x: float
    y: float


class Prediction(NamedTuple):
    """One possible answer to a test input.

    Attributes:
        grid: The output grid.
        probability: The chance that it is the answer. It is calibrated only where the native
            search ran alone; otherwise it comes from a fixed rule (see docs/strategies.md).
        source: The Python of the best program that gives it, or None if no program does.
        author: That program's place in `Result.candidates`.
    """

    grid: Grid
    probability: float
    source: str | None = None
    author: int | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """The answers to one task, with the programs behind them.

    `attempts` has the two grids to submit for each test input, `predictions` a longer ranking
    with probabilities, and `programs` the Python. A notebook draws it.

    Attributes:
        task_id: The task's id.
        predictions: For each test input, from two to ten different grids, the likeliest first.
            Their probabilities add up to at most 1.
        candidates: Every program that was scored. A candidate's id is its place here.
        chosen: The ids of the best candidate and of the others behind an attempt, best first.
        stop_reason: `fit` or `exhausted`, or else the limit that stopped the work.
        sure: Whether there is evidence beyond a fit that the first attempts are right.
        paths: The positions of each particle, if a swarm ran.
        evaluations: How many programs were tried.
        calls: How many replies a model gave.
        seconds: The time that it took.
        detail: Why it was stopped, where `stop_reason` alone does not say.
        why: Why the best program outranks one with a higher fitness, if there is one.
        search_components: The work of each component of the native search that ran.
        warnings: What went wrong without ending the work, such as a start program that failed.
        answers: The right output for each test input, where known. They are added after solving.
    """

    task_id: str
    predictions: list[list[Prediction]]
    candidates: list[Candidate]
    chosen: list[int]
    stop_reason: StopReason
    sure: bool
    paths: list[list[Waypoint]]
    evaluations: int
    calls: int
    seconds: float
    detail: str = ""
    why: str = ""
    search_components: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    answers: tuple[Grid | None, ...] = ()

    @property
    def attempts(self) -> list[tuple[Grid, Grid]]:
        """Two different grids for each test input: its first two predictions."""
        return [(ranked[0].grid, ranked[1].grid) for ranked in self.predictions]

    @property
    def authors(self) -> list[tuple[int | None, int | None]]:
        """The id of the candidate behind each attempt; None for a grid that no program gives."""
        return [(ranked[0].author, ranked[1].author) for ranked in self.predictions]

    @property
    def best(self) -> Candidate | None:
        """The best program, with its outputs and scores. Only a stored run can lack one."""
        return self.candidates[self.chosen[0]] if self.chosen else None

    @property
    def programs(self) -> list[str]:
        """The Python source behind the attempts, best first. `solve` always gives at least one."""
        return [self.candidates[index].source for index in self.chosen]

    @property
    def fits(self) -> bool:
        """Whether the best program reproduces every example."""
        return self.best is not None and self.best.fits

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values, without the candidates or the known answers."""
        predictions = [
            [
                {"grid": one.grid.tolist(), "probability": one.probability, "source": one.source}
                for one in ranked
            ]
            for ranked in self.predictions
        ]
        return {
            "id": self.task_id,
            "fits": self.fits,
            "sure": self.sure,
            "stop_reason": self.stop_reason.value,
            "detail": self.detail,
            "why": self.why,
            "warnings": list(self.warnings),
            "programs": self.programs,
            "evaluations": self.evaluations,
            "calls": self.calls,
            "seconds": self.seconds,
            "search_components": dict(self.search_components),
            "attempts": [
                {"attempt_1": first["grid"], "attempt_2": second["grid"]}
                for first, second, *_ in predictions
            ],
            "predictions": predictions,
        }

    def __repr__(self) -> str:
        return (
            f"Result({self.task_id!r}, fits={self.fits}, sure={self.sure}, "
            f"stop_reason={self.stop_reason.value!r}, candidates={len(self.candidates)})"
        )

    def _repr_html_(self) -> str:
        from arcfast.tasks.notebook import attempts_html

        verdict = "fits every example" if self.fits else "no program fits the examples"
        source = self.best.source if self.best else ""
        return attempts_html(f"{self.task_id}: {verdict}", self.attempts, source, self.answers)


def bare_predictions(
    attempts: Sequence[Sequence[Grid]],
    authors: Sequence[Sequence[int | None]],
    sources_by_id: Mapping[int, str],
) -> list[list[Prediction]]:
    """For a result that was stored without probabilities: they are given as 0."""
    return [
        [
            Prediction(grid, 0.0, None if author is None else sources_by_id.get(author), author)
            for grid, author in zip(grids, ids, strict=True)
        ]
        for grids, ids in zip(attempts, authors, strict=True)
    ]
