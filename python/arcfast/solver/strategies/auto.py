"""The native search first; then, only if it is not sure, a model until independent fits agree."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from arcfast.optimize.problem import Request
from arcfast.solver.attempts import by_merit
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.protocols import Proposer
from arcfast.solver.result import StopReason
from arcfast.solver.strategies import load_strategy
from arcfast.solver.sweep import sweep


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    reason = load_strategy("search")(context, start)
    if context.models is None or context.settings.model is None or context.sure:
        return reason
    witnesses = _Witnesses(context)
    _pursue(context, context.models.proposer(context), witnesses)
    if context.settings.stronger and not context.sure:
        _pursue(context, context.models.proposer(context, stronger=True), witnesses)
    return StopReason.FIT if context.sure else StopReason.EXHAUSTED


class _Witnesses:
    """Fits that were found independently: no model is ever shown one."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._native = context.ranking(context.candidates)
        # Fits of one search share its bias, so each answer of theirs counts once.
        self._votes = Counter({c.behaviour: 1 for c in self._native if c.complete})

    def add(self, fits: Sequence[Candidate]) -> None:
        """Takes the fits of one reply."""
        self._votes.update({fit.behaviour for fit in fits})
        self._context.sure = max(self._votes.values()) >= self._context.settings.auto.agreement

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Fits that agree; then a model's fits, and misses that beat the search's; then those."""
        native, merited = set(self._native), by_merit(candidates)
        fits = [c for c in merited if c.complete and c not in native]
        better = takewhile(lambda c: c not in native, merited)
        order = dict.fromkeys([*fits, *better, *self._native, *merited])
        return sorted(order, key=lambda c: -max(1, self._votes[c.behaviour]))


class _Fitted(Exception):
    """Ends a search before a fit can become a parent."""


def _pursue(context: Context, proposer: Proposer, witnesses: _Witnesses) -> None:
    """Searches again after each fit, until fits agree or a search finds none."""
    settings = context.settings.auto
    context.proposer = _Thrifty(context, proposer, witnesses)
    context.judge = None  # agreement stands in for its calls
    for _ in range(settings.searches):
        misses = {c.behaviour: c for c in by_merit(context.candidates)[::-1] if not c.complete}
        try:
            near = by_merit(list(misses.values()))[: settings.near_misses]
            load_strategy(settings.strategy)(context, near)
            return
        except _Fitted:
            if context.sure:
                return
        finally:
            context.ranking = witnesses.rank


class _Thrifty:
    """A proposer that sweeps near misses' constants, and looks for fits, before another call."""

    def __init__(self, context: Context, proposer: Proposer, witnesses: _Witnesses) -> None:
        self._context, self._proposer, self._witnesses = context, proposer, witnesses

    def hypothesize(self, count: int) -> list[str]:
        return self._proposer.hypothesize(count)

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Draft]]:
        context = self._context
        replies = self._proposer.propose(requests, hypotheses)
        context.evaluate([draft for drafts in replies for draft in drafts])
        fitted = False
        for drafts in replies:
            written = context.evaluate(drafts)
            if not any(candidate.fits for candidate in written):
                drafts += filter(None, (sweep(context, candidate) for candidate in written))
            if fits := [candidate for candidate in context.evaluate(drafts) if candidate.complete]:
                self._witnesses.add(fits)
                fitted = True
            if context.sure:
                break
        if fitted:
            raise _Fitted
        return replies
