"""What the swarm and evolution share: the evaluated candidates, and the loop over steps."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeAlias

import numpy as np

from arcfast.optimize.problem import Evaluation, Problem, Request, T

Seed: TypeAlias = "int | np.random.Generator"  # quoted, as numpy.random is slow to import


@dataclass(frozen=True, eq=False)
class Member(Generic[T]):
    id: int  # its place in `Optimizer.members`
    candidate: T
    evaluation: Evaluation
    parents: tuple[int, ...]  # their ids, the primary first

    @property
    def score(self) -> float:
        return self.evaluation.score

    @property
    def merit(self) -> tuple[bool, float]:
        """The order of members: by score, but a solution beats any score."""
        return self.evaluation.solved, self.evaluation.score


def fittest(members: Iterable[Member[T]]) -> Member[T]:
    """The earliest of the best."""
    return max(members, key=lambda member: member.merit)


class Optimizer(ABC, Generic[T]):
    """A loop in progress. Between steps it can be pickled, if its problem can, and resumed."""

    def __init__(self, problem: Problem[T], seed: Seed) -> None:
        self.problem = problem
        self.members: list[Member[T]] = []
        self.solutions: list[Member[T]] = []
        self.iteration = 0
        self._random = np.random.default_rng(seed)
        self._best: Member[T] | None = None

    @property
    def best(self) -> Member[T]:
        if self._best is None:
            raise ValueError("there is no candidate: give a first one, or propose one when asked")
        return self._best

    @property
    @abstractmethod
    def done(self) -> bool: ...

    @abstractmethod
    def step(self) -> None: ...

    def run(self) -> Self:
        while not self.done:
            self.step()
        return self

    def _propose(self, requests: Sequence[Request[T]]) -> Sequence[Sequence[T]]:
        groups = self.problem.propose(requests) if requests else []
        if len(groups) != len(requests):
            raise ValueError(f"the proposer gave {len(groups)} lists for {len(requests)} requests")
        return groups

    def _admit(
        self, groups: Sequence[Sequence[T]], parent_sets: Sequence[Sequence[Member[T]]]
    ) -> list[list[Member[T]]]:
        """Evaluates the groups, one for each request, in one batch, and makes members of them."""
        candidates = [candidate for group in groups for candidate in group]
        evaluations = self.problem.evaluate(candidates) if candidates else []
        if len(evaluations) != len(candidates):
            raise ValueError(
                f"the evaluator gave {len(evaluations)} scores for {len(candidates)} candidates"
            )
        pending = iter(evaluations)
        return [
            [self._add(candidate, next(pending), parents) for candidate in group]
            for group, parents in zip(groups, parent_sets, strict=True)
        ]

    def _add(
        self, candidate: T, evaluated: Evaluation | float, parents: Sequence[Member[T]]
    ) -> Member[T]:
        evaluation = (
            evaluated if isinstance(evaluated, Evaluation) else Evaluation(float(evaluated))
        )
        if not math.isfinite(evaluation.score):
            raise ValueError(f"{candidate!r} scored {evaluation.score}; scores must be finite")
        lineage = tuple(dict.fromkeys(parent.id for parent in parents))
        member = Member(len(self.members), candidate, evaluation, lineage)
        self.members.append(member)
        if evaluation.solved:
            self.solutions.append(member)
        if self._best is None or member.merit > self._best.merit:
            self._best = member
        return member
