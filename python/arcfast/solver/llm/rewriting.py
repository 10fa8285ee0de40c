"""Turns what a search loop asks for into what is worth asking a model.

The loops draw parents and choose bold or small changes by chance. That suits cheap proposals, but
a call is too costly to spend on the identity, on a coincidence, or on discarding a near miss.
"""

from collections import Counter
from dataclasses import replace

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate
from arcfast.solver.evaluation.measures import changes_nothing, nearly_right
from arcfast.tasks import Puzzle

_NATIVE = ("search", "repair", "fallback", "root")  # origins of programs that nobody wrote
# In characters. With a longer program the search can come near any outputs, whatever their rule.
_LONGEST_NATIVE = 300
_REPAIRS = 2  # asked of a nearly right program, before its idea may be doubted


class RequestRewriter:
    """One for each proposer, since it remembers what has been asked."""

    def __init__(self, task: Puzzle) -> None:
        self._task = task
        self._asked = False
        self._repairs: Counter[Candidate] = Counter()

    def can_use(self, candidate: Candidate) -> bool:
        if changes_nothing(candidate, self._task) and not candidate.fits:
            return False
        if candidate.origin not in _NATIVE:
            return True
        return len(candidate.source) <= _LONGEST_NATIVE and nearly_right(candidate, self._task)

    def rewrite(self, requests: list[Request[Candidate]]) -> list[Request[Candidate]]:
        """For one step. The first shows no native program, which could mislead the model."""
        rewritten = [self._rewrite(request) for request in requests]
        self._asked = True
        return rewritten

    def _shows(self, candidate: Candidate) -> bool:
        return self.can_use(candidate) and (self._asked or candidate.origin not in _NATIVE)

    def _rewrite(self, request: Request[Candidate]) -> Request[Candidate]:
        request = replace(request, avoid=tuple(filter(self._shows, request.avoid)))
        parents = list(filter(self._shows, request.parents))
        if not request.parents:
            return request
        if not parents:
            return Request("fresh", count=request.count, particle=request.particle)
        if request.aim == "blend":  # the last that is left is the best
            stand_ins = (p if p in parents else parents[-1] for p in request.parents)
            return replace(request, parents=tuple(stand_ins))
        distinct: dict[tuple[bytes | None, ...], Candidate] = {}
        for parent in parents:
            outputs = tuple(None if grid is None else grid.tobytes() for grid in parent.outputs)
            distinct.setdefault(outputs, parent)
        if len(distinct) > 1:
            return replace(request, parents=tuple(distinct.values()))
        parent = parents[0]
        due = nearly_right(parent, self._task) and self._repairs[parent] < _REPAIRS
        radical = request.radical and not due
        self._repairs[parent] += not radical
        return replace(request, aim="mutate", parents=(parent,), radical=radical)
