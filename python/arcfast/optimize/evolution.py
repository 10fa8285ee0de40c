"""Evolution: parents drawn by score and novelty from a population that never shrinks."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcfast.optimize.optimizer import Member, Optimizer, Seed
from arcfast.optimize.problem import Lesson, Problem, Request, T
from arcfast.optimize.settings import EvolveSettings


def evolve(
    problem: Problem[T], settings: EvolveSettings | None = None, seed: Seed = 0
) -> "Evolution[T]":
    """Evolves `problem.start` to the end. The result has `.best`, `.solutions` and `.members`."""
    return Evolution(problem, settings, seed).run()


def log_weights(
    scores: ArrayLike, children: ArrayLike, midpoint: float, sharpness: float, novelty: float
) -> NDArray[np.float64]:
    """The logarithm of sigmoid(sharpness (score - midpoint)) / (1 + novelty children)."""
    sigmoid = -np.logaddexp(0, sharpness * (midpoint - np.asarray(scores, float)))
    weights: NDArray[np.float64] = sigmoid - np.log1p(novelty * np.asarray(children))
    return weights


class Evolution(Optimizer[T]):
    """Each step draws parents, asks for their children, and adds those to the population."""

    def __init__(
        self, problem: Problem[T], settings: EvolveSettings | None = None, seed: Seed = 0
    ) -> None:
        super().__init__(problem, seed)
        if not problem.start:
            raise ValueError("evolution needs a first candidate in `start`")
        self.settings = settings or EvolveSettings()
        self._children: defaultdict[int, list[int]] = defaultdict(list)  # by primary parent
        self._scores = np.empty(0)
        self._child_counts = np.empty(0, int)
        self._eligible = np.empty(0, int)  # the ids of those that may be parents
        self._join(self._admit([problem.start], [()])[0])

    @property
    def done(self) -> bool:
        return (
            self.iteration >= self.settings.iterations
            or len(self.solutions) >= self.settings.solutions
            or not len(self._eligible)
        )

    def step(self) -> None:
        parent_sets = self._draw_parents()
        groups = self._propose([self._request(parents) for parents in parent_sets])
        if self.settings.verify:
            groups = [
                [child for child in group if self.problem.differs(child, parents[0].candidate)]
                for group, parents in zip(groups, parent_sets, strict=True)
            ]
        self._join([child for group in self._admit(groups, parent_sets) for child in group])
        self.iteration += 1

    def _join(self, newcomers: list[Member[T]]) -> None:
        self._scores = np.append(self._scores, [member.score for member in newcomers])
        self._child_counts = np.append(self._child_counts, np.zeros(len(newcomers), int))
        eligible = [
            member.id
            for member in newcomers
            if member.evaluation.viable
            and (member.evaluation.cases is None or member.evaluation.cases)
        ]
        self._eligible = np.append(self._eligible, np.array(eligible, int))
        for member in newcomers:
            if member.parents:
                self._children[member.parents[0]].append(member.id)
                self._child_counts[member.parents[0]] += 1

    def _draw_parents(self) -> list[list[Member[T]]]:
        """One parent for each mutation, several for each crossover."""
        settings = self.settings
        midpoint = settings.midpoint
        if midpoint is None:
            midpoint = float(np.percentile(self._scores, settings.percentile))
        scores, children = self._scores[self._eligible], self._child_counts[self._eligible]
        mutating, crossing = (
            log_weights(scores, children, midpoint, settings.sharpness, novelty)
            for novelty in (settings.novelty, settings.crossover_novelty)
        )
        can_cross = len(self._eligible) >= settings.crossover_parents
        parent_sets = []
        for _ in range(settings.parents):
            parent_sets.append(self._draw(mutating, 1))
            if can_cross and self._random.random() < settings.crossover:
                parent_sets.append(self._draw(crossing, settings.crossover_parents))
        return parent_sets

    def _draw(self, weights: NDArray[np.float64], count: int) -> list[Member[T]]:
        """Distinct members by their log weights. Gumbel noise cannot underflow as weights can."""
        keys = weights + self._random.gumbel(size=len(weights))
        return [self.members[index] for index in self._eligible[np.argsort(-keys)[:count]]]

    def _request(self, parents: list[Member[T]]) -> Request[T]:
        candidates = tuple(member.candidate for member in parents)
        count, cases = self.settings.children, self._cases(parents[0])
        if len(parents) > 1:
            return Request("cross", candidates, count, cases=cases)
        radical = self._random.random() < self.settings.radical
        lessons = self._lessons(parents[0])
        return Request("mutate", candidates, count, radical=radical, lessons=lessons, cases=cases)

    def _cases(self, parent: Member[T]) -> tuple[Hashable, ...]:
        """Some of its cases, all of one kind. A commoner kind is drawn more often."""
        cases = parent.evaluation.cases
        if not cases:
            return ()
        order = self._random.permutation(len(cases)).tolist()
        alike = [index for index in order if cases[index].kind == cases[order[0]].kind]
        return tuple(cases[index].id for index in sorted(alike[: self.settings.cases]))

    def _lessons(self, parent: Member[T]) -> tuple[Lesson[T], ...]:
        """The learning log as `parent` sees it, oldest first."""
        if self.settings.log == "none":
            return ()
        seen = self._ancestry(parent) if self.settings.log == "ancestors" else self._near(parent)
        changes = [
            (self.members[child.parents[0]], child)
            for child in (self.members[index] for index in sorted(seen))
            if child.parents
        ]
        return tuple(Lesson(a.candidate, b.candidate, b.score - a.score) for a, b in changes)

    def _ancestry(self, member: Member[T]) -> set[int]:
        seen = {member.id}
        while member.parents:
            member = self.members[member.parents[0]]
            seen.add(member.id)
        return seen

    def _near(self, member: Member[T]) -> set[int]:
        seen = {member.id}
        for _ in range(self.settings.log_distance):
            seen |= {
                linked
                for index in seen
                for linked in (*self.members[index].parents[:1], *self._children[index])
            }
        return seen
