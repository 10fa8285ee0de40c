"""The native search first; then, unless it is sure, a model until independent answers agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.native.repair import Repairer
from arcfast.solver.ranking import (
    BASIS_AGREEMENT,
    FIT,
    MISS,
    Conclusion,
    Vote,
    by_votes,
    reason_for,
)
from arcfast.solver.result import StopReason
from arcfast.solver.roles import Models, Proposer, Roles
from arcfast.solver.settings import ProposerKind
from arcfast.solver.strategies import load_strategy, mixed
from arcfast.solver.strategies.repl import converse_until_agreed


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    models, settings = roles.models, context.settings
    if models is None or settings.model is None:
        return mixed.run(context, roles, start)
    native = load_strategy("search")(context, roles, start)
    if native.sure:
        return native
    repairer = Repairer(context, native.leaders)
    independent = _IndependentFits(context, native.leaders)
    votes, settled, sure = list(native.votes), False, False
    for stronger in (False, True) if settings.stronger else (False,):
        if settled or not context.budget.grant_calls(1):
            break
        repl = models.repl(context, stronger=stronger)
        if settings.auto.strategy == "repl" or (settings.auto.strategy is None and repl.has_tools):
            answered = converse_until_agreed(context, repl, start, repairer.repair)
            votes += answered.votes
            settled, sure = answered.reason is StopReason.FIT, answered.sure
        else:
            _search_by_prompts(context, models, repairer, independent, stronger=stronger)
            settled = sure = independent.agreed
    votes += independent.votes
    # The best program always has a vote, even if it is a miss that nothing else supports.
    best = by_merit(context.candidates)[:1]
    votes += [Vote(c.predictions, MISS, c) for c in best if c not in {v.author for v in votes}]
    basis = BASIS_AGREEMENT if len(votes) > len(native.votes) else native.basis
    leaders = by_votes(votes)
    return replace(
        native, reason=reason_for(settled), leaders=leaders, basis=basis, votes=votes, sure=sure
    )


class _IndependentFits:
    """Counts fits by what they predict. They are independent, as no model is ever shown one."""

    def __init__(self, context: Context, native: Sequence[Candidate]) -> None:
        self.votes: list[Vote] = []
        self.agreed = False
        self._needed = context.settings.auto.agreement
        # Fits of one search share its bias, so each answer of theirs counts once.
        self._counts = Counter({c.behaviour: 1 for c in native if c.complete})

    def add(self, fits: Sequence[Candidate]) -> None:
        """Takes the fits of one reply."""
        for fit in {fit.behaviour: fit for fit in fits}.values():
            self.votes.append(Vote(fit.predictions, FIT, fit))
            self._counts[fit.behaviour] += 1
            self.agreed |= self._counts[fit.behaviour] >= self._needed


def _search_by_prompts(
    context: Context,
    models: Models,
    repairer: Repairer,
    independent: _IndependentFits,
    *,
    stronger: bool,
) -> None:
    """Searches again after each fit, until fits agree or a search finds none."""
    settings = context.settings.auto
    name = settings.strategy or "evolve"
    how: ProposerKind = getattr(getattr(context.settings, name), "proposer", "prompt")
    model = models.proposer(context, how, stronger=stronger)
    for _ in range(settings.searches):
        misses = {c.behaviour: c for c in by_merit(context.candidates)[::-1] if not c.complete}
        near = [c for c in by_merit(misses.values()) if model.can_use(c)][: settings.near_misses]
        proposer = _UntilFit(context, model, repairer, independent)
        # There is no judge, since agreement stands in for its calls.
        load_strategy(name)(context, Roles(models, None, proposer), near)
        if independent.agreed or model.spent or not proposer.fitted:
            return


class _UntilFit:
    """Wraps a model's proposer, to repair its near misses before the next call.

    It is spent at the first fit, so that no fit becomes a parent.
    """

    def __init__(
        self,
        context: Context,
        proposer: Proposer,
        repairer: Repairer,
        independent: _IndependentFits,
    ) -> None:
        self.fitted = False
        self._context, self._proposer = context, proposer
        self._repairer, self._independent = repairer, independent

    @property
    def spent(self) -> bool:
        return self.fitted or self._proposer.spent

    def can_use(self, candidate: Candidate) -> bool:
        return self._proposer.can_use(candidate)

    def hypothesize(self, count: int) -> list[str]:
        return self._proposer.hypothesize(count)

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Candidate]]:
        if self.spent:
            return [[] for _ in requests]
        groups = self._proposer.propose(requests, hypotheses)
        # Replies that fit come first, since their agreement makes repairs needless.
        for group in sorted(filter(None, groups), key=lambda g: not any(c.complete for c in g)):
            best = by_merit(group)[0]
            if not self._independent.agreed and (repaired := self._repairer.repair(best)):
                group += self._context.evaluate([repaired])
            fits = [candidate for candidate in group if candidate.complete]
            self._independent.add(fits)
            self.fitted |= bool(fits)
        return groups
