"""What the loops ask of a problem, and what they tell it."""

import operator
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from numpy.typing import ArrayLike

T = TypeVar("T")

Aim = Literal["fresh", "restart", "blend", "mutate", "cross"]


@dataclass(frozen=True)
class Lesson(Generic[T]):
    """An entry of the learning log: a change that was tried, and what came of it."""

    parent: T
    child: T
    gain: float


@dataclass(frozen=True)
class Request(Generic[T]):
    """Asks a proposer for `count` candidates.

    | aim | parents |
    |---|---|
    | `fresh` | none |
    | `restart` | none; differ from those in `avoid` |
    | `blend` | where the particle is, its own best, the swarm's best (they may coincide) |
    | `mutate` | one |
    | `cross` | two or more, the primary first |
    """

    aim: Aim
    parents: tuple[T, ...] = ()
    count: int = 1
    particle: int | None = None
    radical: bool = False
    avoid: tuple[T, ...] = ()  # recent candidates that led nowhere
    lessons: tuple[Lesson[T], ...] = ()
    cases: tuple[Hashable, ...] = ()  # the parent's cases to work on


@dataclass(frozen=True)
class Case:
    """Something a candidate is tested on. The cases shown with one mutation share a kind."""

    id: Hashable
    kind: str = ""


@dataclass(frozen=True)
class Evaluation:
    """An evaluator's verdict. Where only the score matters, it may return just that."""

    score: float  # higher is better
    solved: bool = False  # counts towards ending the search
    viable: bool = True  # may be a parent in evolution
    cases: Sequence[Case] | None = None  # for mutations to work on; if empty, it is no parent
    holdout: Sequence[Case] = ()  # kept for the caller, never shown to a proposer


@dataclass(frozen=True)
class Problem(Generic[T]):
    """Each function gets a whole step's work at once, so that it can do it concurrently."""

    start: Sequence[T]  # the first candidates, best first
    propose: Callable[[Sequence[Request[T]]], Sequence[Sequence[T]]]  # a list for each request
    evaluate: Callable[[Sequence[T]], Sequence[Evaluation | float]]
    embed: Callable[[Sequence[T]], ArrayLike] | None = None  # a row each; steers the swarm
    differs: Callable[[T, T], bool] = operator.ne  # evolution's check of a child against its parent
