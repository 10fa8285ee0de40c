"""What solving a task gives back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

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
    SUSPENDED = "suspended"  # a model call's retries ran out
    INTERRUPTED = "interrupted"

    @property
    def final(self) -> bool:
        """Whether the strategy ended by itself, so that no higher limit would change the result."""
        return self in (StopReason.FIT, StopReason.EXHAUSTED)


class Waypoint(NamedTuple):
    """Where a particle stood, on the two principal axes of the swarm's positions."""

    candidate: int
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class Result:
    task_id: str
    attempts: list[tuple[Grid, Grid]]  # two different grids for each test input
    # The id of the candidate behind each attempt; None for a grid that no program gives.
    authors: list[tuple[int | None, int | None]]
    candidates: list[Candidate]  # in the order found, which is that of their ids
    chosen: list[int]  # the ids of the best candidate and the other authors, best first
    stop_reason: StopReason
    sure: bool  # the strategy has evidence beyond a fit that its first attempts are right
    paths: list[list[Waypoint]]  # one for each particle of a swarm
    evaluations: int
    calls: int
    seconds: float
    detail: str = ""  # why it was stopped, where the reason alone does not say

    @property
    def best(self) -> Candidate | None:
        return self.candidates[self.chosen[0]] if self.chosen else None

    @property
    def programs(self) -> list[str]:
        """The Python source behind the attempts, best first."""
        return [self.candidates[index].source for index in self.chosen]

    @property
    def fits(self) -> bool:
        return self.best is not None and self.best.fits

    def __repr__(self) -> str:
        return (
            f"Result({self.task_id!r}, fits={self.fits}, sure={self.sure}, "
            f"stop_reason={self.stop_reason.value!r}, candidates={len(self.candidates)})"
        )

    def _repr_html_(self) -> str:
        from arcfast.tasks.picture import attempts_html

        verdict = "fits every example" if self.fits else "no program fits the examples"
        source = self.best.source if self.best else ""
        return attempts_html(f"{self.task_id}: {verdict}", self.attempts, source)
