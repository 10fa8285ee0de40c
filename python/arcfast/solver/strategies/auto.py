"""The native search first; then, unless it is sure, a model until independent answers agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.native.repair import Repairer
from arcfast.solver.ranking import AGREEMENT, FIT, MISS, Conclusion, Vote, by_backing, ending
from arcfast.solver.result import StopReason
from arcfast.solver.roles import Models, Proposer, Roles
from arcfast.solver.settings import Proposing
from arcfast.solver.strategies import load_strategy
from arcfast.solver.strategies.repl import confer


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    native = load_strategy("search")(context, roles, start)
    models, settings = roles.models, context.settings
    if models is None or settings.model is None or native.sure:
        return native
    repairer = Repairer(context, native.leaders)
    witnesses = _Witnesses(context, native.leaders)
    votes, settled, sure = list(native.votes), False, False
    for stronger in (False, True)[: 2 if settings.stronger else 1]:
        if settled or not context.budget.grant_calls(1):
            break
        panel = models.panel(context, stronger=stronger)
        if settings.auto.strategy == "repl" or (settings.auto.strategy is None and panel.has_tools):
            answered = confer(context, panel, start, repairer.mend)
            votes += answered.votes
            settled, sure = answered.reason is StopReason.FIT, answered.sure
        else:
            _prompt(context, models, repairer, witnesses, stronger=stronger)
            settled = sure = witnesses.agreed
    votes += witnesses.votes
    best = by_merit(context.candidates)[:1]
    votes += [Vote(c.predictions, MISS, c) for c in best if c not in {v.author for v in votes}]
    basis = AGREEMENT if len(votes) > len(native.votes) else native.basis
    leaders = by_backing(votes)
    return replace(
        native, reason=ending(settled), leaders=leaders, basis=basis, votes=votes, sure=sure
    )


class _Witnesses:
    """Fits that were found independently: no model is ever shown one."""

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


def _prompt(
    context: Context, models: Models, repairer: Repairer, witnesses: _Witnesses, *, stronger: bool
) -> None:
    """Searches again after each fit, until fits agree or a search finds none."""
    settings = context.settings.auto
    name = settings.strategy or "evolve"
    how: Proposing = getattr(getattr(context.settings, name), "proposer", "prompt")
    model = models.proposer(context, how, stronger=stronger)
    for _ in range(settings.searches):
        misses = {c.behaviour: c for c in by_merit(context.candidates)[::-1] if not c.complete}
        near = [c for c in by_merit(misses.values()) if model.can_use(c)][: settings.near_misses]
        proposer = _UntilFit(context, model, repairer, witnesses)
        # With no judge: agreement stands in for its calls.
        load_strategy(name)(context, Roles(models, None, proposer), near)
        if witnesses.agreed or model.spent or not proposer.fitted:
            return


class _UntilFit:
    """Has near misses repaired before the next call, and is spent before a fit can be a parent."""

    def __init__(
        self, context: Context, proposer: Proposer, repairer: Repairer, witnesses: _Witnesses
    ) -> None:
        self.fitted = False
        self._context, self._proposer = context, proposer
        self._repairer, self._witnesses = repairer, witnesses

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
        broods = self._proposer.propose(requests, hypotheses)
        # Replies that fit come first, since their agreement makes repairs needless.
        for brood in sorted(filter(None, broods), key=lambda b: not any(c.complete for c in b)):
            if not self._witnesses.agreed and (mended := self._repairer.mend(by_merit(brood)[0])):
                brood += self._context.evaluate([mended])
            fits = [candidate for candidate in brood if candidate.complete]
            self._witnesses.add(fits)
            self.fitted |= bool(fits)
        return broods
