"""A particle swarm over discrete candidates: a proposer generates, and the velocities select."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from arcfast.optimize.optimizer import Member, Optimizer, Seed, fittest
from arcfast.optimize.problem import Aim, Problem, Request, T
from arcfast.optimize.pso import pso_step
from arcfast.optimize.settings import SwarmSettings
from arcfast.optimize.space import Space

_LEAST_GAIN = 1e-6  # in the best score, below which an iteration counts as stalled
_FAILURES_KEPT = 5  # for each particle to avoid, as published


def swarm(problem: Problem[T], settings: SwarmSettings | None = None, seed: Seed = 0) -> "Swarm[T]":
    """Runs a swarm to the end. The result has `.best`, `.members` and `.particles`.

    A problem with no embedder has no positions, so its particles move to the fittest.
    """
    return Swarm(problem, settings, seed).run()


@dataclass(eq=False)
class Particle(Generic[T]):
    index: int
    path: list[Member[T]]
    best: Member[T]
    previous: Member[T]  # its velocity is the step from here to where it is
    stalled: int = 0  # moves in a row with no new best
    failures: deque[T] = field(default_factory=lambda: deque(maxlen=_FAILURES_KEPT))

    @property
    def position(self) -> Member[T]:
        return self.path[-1]

    def move(self, to: Member[T], group: Sequence[Member[T]]) -> None:
        """Every candidate that it proposed can become its best, visited or not."""
        self.previous = self.position
        self.path.append(to)
        best = fittest([self.best, *group, to])
        self.stalled = self.stalled + 1 if best is self.best else 0
        self.best = best
        self.failures.extend(member.candidate for member in group if member.merit < best.merit)

    def restart(self, at: Member[T]) -> None:
        self.path.append(at)
        self.best = self.previous = at
        self.stalled = 0


class Swarm(Optimizer[T]):
    """Each step restarts the particles that are stuck, and then moves them all."""

    def __init__(
        self, problem: Problem[T], settings: SwarmSettings | None = None, seed: Seed = 0
    ) -> None:
        super().__init__(problem, seed)
        self.settings = settings or SwarmSettings()
        self.particles: list[Particle[T]] = []
        self._space = Space(problem.embed) if problem.embed else None
        self._stalled = 0
        self._initialise()

    @property
    def done(self) -> bool:
        return self.iteration >= self.settings.iterations or bool(self.solutions)

    def step(self) -> None:
        if self._stalled >= self.settings.patience:
            self._recover()
        self._restart([particle for particle in self.particles if self._stuck(particle)])
        if not self.solutions:
            self._move()
        self.iteration += 1

    def paths(self) -> list[list[tuple[Member[T], float, float]]]:
        """Each particle's path as (member, x, y), projected on a plane. Needs an embedder."""
        if self._space is None or not self.particles:
            return []
        visited = [member for particle in self.particles for member in particle.path]
        points = zip(visited, *self._space.project(visited).T.tolist(), strict=True)
        return [list(islice(points, len(particle.path))) for particle in self.particles]

    def _initialise(self) -> None:
        """The first candidates take up to half of the particles; the others start fresh."""
        given = self._admit([self.problem.start], [()])[0]
        if self.solutions:
            return
        count = self.settings.particles
        placed = [[member] for member in given[: max(1, count // 2)]]
        fresh: list[Request[T]] = [
            Request("fresh", particle=index) for index in range(len(placed), count)
        ]
        for index, group in enumerate(placed + self._propose_and_admit(fresh, [()] * len(fresh))):
            first = fittest(group) if group else self.best
            self.particles.append(Particle(index, [first], first, first))

    def _move(self) -> None:
        leader = self.best
        parent_sets = [(particle.position, particle.best, leader) for particle in self.particles]
        requests = [
            self._request("blend", particle, parents, self.settings.candidates)
            for particle, parents in zip(self.particles, parent_sets, strict=True)
        ]
        groups = self._propose_and_admit(requests, parent_sets)
        destinations = self._destinations(groups, leader)
        for particle, group, to in zip(self.particles, groups, destinations, strict=True):
            particle.move(to or particle.best, group)
        self._stalled = 0 if self.best.score - leader.score >= _LEAST_GAIN else self._stalled + 1

    def _destinations(
        self, groups: list[list[Member[T]]], leader: Member[T]
    ) -> list[Member[T] | None]:
        space = self._space
        if space is None or self.settings.move == "fittest":
            return [fittest(group) if group else None for group in groups]
        targets = self._targets(space, leader)
        if self.settings.move == "nearest":
            return space.nearest(targets, [particle.path for particle in self.particles])
        return [
            space.nearest_of(target, group) if group else None
            for target, group in zip(targets, groups, strict=True)
        ]

    def _targets(self, space: Space[T], leader: Member[T]) -> NDArray[np.float32]:
        positions = space.vectors([particle.position for particle in self.particles])
        velocities = positions - space.vectors([particle.previous for particle in self.particles])
        own_bests = space.vectors([particle.best for particle in self.particles])
        r1, r2 = self._random.random((2, len(self.particles)))
        weights = self.settings.w, self.settings.c1, self.settings.c2
        return pso_step(
            positions, velocities, own_bests, space.vectors([leader])[0], r1, r2, *weights
        )

    def _stuck(self, particle: Particle[T]) -> bool:
        return (
            particle.stalled >= self.settings.particle_patience
            and particle.best.merit < self.best.merit
        )

    def _recover(self) -> None:
        """Crosses the two best particles. The child replaces the worst, or the worst restarts."""
        self._stalled = 0
        ranked = sorted(self.particles, key=lambda particle: particle.best.merit, reverse=True)
        worst = ranked[-1]
        parents = list(dict.fromkeys(particle.best for particle in ranked))[:2]
        children: list[Member[T]] = []
        if len(parents) == 2:
            request = self._request("cross", worst, parents)
            [children] = self._propose_and_admit([request], [parents])
        if children and fittest(children).merit > worst.best.merit:
            worst.restart(fittest(children))
        else:
            self._restart([worst])

    def _restart(self, particles: list[Particle[T]]) -> None:
        if self.solutions:
            return
        requests = [
            Request(
                "restart",
                particle=particle.index,
                avoid=tuple(
                    member.candidate for member in dict.fromkeys([particle.best, self.best])
                ),
            )
            for particle in particles
        ]
        groups = self._propose_and_admit(requests, [()] * len(requests))
        for particle, group in zip(particles, groups, strict=True):
            particle.restart(fittest(group) if group else particle.best)

    def _request(
        self, aim: Aim, particle: Particle[T], parents: Sequence[Member[T]], count: int = 1
    ) -> Request[T]:
        candidates = tuple(member.candidate for member in parents)
        return Request(aim, candidates, count, particle.index, avoid=tuple(particle.failures))

    def _propose_and_admit(
        self, requests: Sequence[Request[T]], parent_sets: Sequence[Sequence[Member[T]]]
    ) -> list[list[Member[T]]]:
        return self._admit(self._propose(requests), parent_sets)

    def _admit(
        self, groups: Sequence[Sequence[T]], parent_sets: Sequence[Sequence[Member[T]]]
    ) -> list[list[Member[T]]]:
        """Also gives each new member a position."""
        admitted = super()._admit(groups, parent_sets)
        if self._space:
            self._space.add([member for group in admitted for member in group])
        return admitted
