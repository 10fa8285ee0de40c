"""The proposer that needs no model: typed mutation and crossover, tried in C++."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arcfast import _core
from arcfast.optimize import Request
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.roles import speciality_of
from arcfast.timing import span

_RADICAL_EDITS = 3  # at most, in a radical mutation or a fresh program
_BLEND_CROSS_PERCENT = 25  # of a particle's tries are crossovers, and the rest mutations
# Broods grow in stages, so that a long search's memory grows with the square root of its time.
_CANDIDATES_A_STAGE = 1000


class _Plan(NamedTuple):
    """How to make a brood: by editing the parent, or by grafting a donor's branch into it."""

    parent: Candidate | None = None
    donors: Sequence[Candidate] = ()
    cross_percent: int = 0
    edits: int = 1


class NativeProposer:
    """Tries a brood of programs for each draft, and keeps the fittest that does something new."""

    def __init__(self, context: Context, allowance: float = math.inf) -> None:
        """It is spent after `allowance` tries, if the task's budget lasts that long."""
        self._context = context
        self._last_evaluation = context.budget.evaluations + allowance
        inputs, targets = zip(*context.task.examples, strict=True)
        weights = context.settings.fitness
        self._breeder = _core.Breeder(
            inputs,
            targets,
            context.task.test_inputs,
            weights.dimension,
            weights.color,
            weights.pixel,
            weights.bit_penalty,
        )

    @property
    def spent(self) -> bool:
        budget = self._context.budget
        return budget.stopped is not None or budget.evaluations >= self._last_evaluation

    def can_use(self, candidate: Candidate) -> bool:
        """Python is never mutated natively."""
        return not isinstance(candidate.program, str)

    def hypothesize(self, count: int) -> list[str]:
        return []

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Candidate]]:
        if self.spent:
            return [[] for _ in requests]
        self._context.next_step()
        return self._context.evaluate_groups(
            [
                [draft for n in range(request.count) if (draft := self._breed(request, n))]
                for request in requests
            ]
        )

    def _breed(self, request: Request[Candidate], sample: int) -> Draft | None:
        context = self._context
        size = context.settings.native.brood * (1 + len(context.candidates) // _CANDIDATES_A_STAGE)
        if not context.budget.take_evaluations(size):
            return None
        plan = _plan(request, list(filter(self.can_use, request.parents)), sample)
        with span("search", request.aim):
            survivor = self._breeder.breed(
                _tree(plan.parent) if plan.parent else None,
                [_tree(donor) for donor in plan.donors],
                plan.cross_percent,
                plan.edits,
                speciality_of(request.particle),
                size,
                int(context.random.bit_generator.random_raw()),
            )
        if survivor is None:
            return None
        program, donor = survivor
        parents = [plan.parent, plan.donors[donor] if donor >= 0 else None]
        return Draft(program, request.aim, tuple(parent.id for parent in parents if parent))


def _tree(candidate: Candidate) -> _core.Program:
    assert isinstance(candidate.program, _core.Program)
    return candidate.program


def _plan(request: Request[Candidate], parents: Sequence[Candidate], sample: int) -> _Plan:
    if not parents:
        return _Plan(edits=_RADICAL_EDITS)
    if request.aim == "mutate":
        return _Plan(parents[0], edits=_RADICAL_EDITS if request.radical else 1)
    if request.aim == "cross":
        return _Plan(parents[0], parents[1:], cross_percent=100)
    # A particle's position and the two bests take turns as the primary parent.
    primary = parents[sample % len(parents)]
    return _Plan(
        primary, [c for c in parents if c is not primary], cross_percent=_BLEND_CROSS_PERCENT
    )
