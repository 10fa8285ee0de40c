"""Evolution from the identity, scored by correctness, transfer and simplicity."""

from collections.abc import Sequence
from statistics import fmean

from arcfast import _core
from arcfast.optimize import Case, Evaluation, Evolution, Problem
from arcfast.solver.candidate import Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.measures import correctness, simplicity
from arcfast.solver.ranking import Conclusion, agree, reason_for
from arcfast.solver.roles import Judge, Roles
from arcfast.solver.strategies import proposer_for


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    settings = context.settings.evolve
    [root] = context.evaluate([Draft(_core.Program(), "root")])
    scorer = _Scorer(context, roles.judge, baseline=fmean(root.pair_accuracy))
    proposer = proposer_for(context, roles, settings.proposer)
    problem = Problem(
        list(dict.fromkeys([root, *start])),
        proposer.propose,
        scorer.evaluate,
        differs=lambda child, parent: child.behaviour != parent.behaviour,
    )
    evolution = Evolution(problem, settings, context.random)
    while not evolution.done and not proposer.spent:
        evolution.step()
    solutions = [member.candidate for member in evolution.solutions]
    found = len(solutions) >= settings.solutions
    return Conclusion(
        reason_for(found),
        scorer.rank(context.candidates),
        "evolution ranks by correctness, transfer and simplicity",
        sure=found and roles.judge is not None and agree(solutions),
    )


class _Scorer:
    """Scores candidates for evolution. The judge rates only fits, and each only once."""

    def __init__(self, context: Context, judge: Judge | None, baseline: float) -> None:
        self._context, self._judge, self._baseline = context, judge, baseline
        # Passing examples count as cases too, so that a fit can still be asked to generalise.
        self._cases = [Case(index) for index in range(len(context.task.examples))]

    def evaluate(self, candidates: Sequence[Candidate]) -> list[Evaluation]:
        self._rate(candidates)
        return [
            Evaluation(self._score(c), solved=self._solves(c), cases=self._cases)
            for c in candidates
        ]

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(by_merit(candidates), key=lambda c: (not c.fits, -self._score(c)))

    def _rate(self, candidates: Sequence[Candidate]) -> None:
        judge = self._judge
        unjudged = [
            c
            for c in dict.fromkeys(candidates)
            if c.fits and (c.explanation or c.exchange) and "transfer" not in c.scores
        ]
        if judge and unjudged:
            for candidate, rating in zip(unjudged, judge.transfer(unjudged), strict=True):
                candidate.scores["transfer"] = rating

    def _score(self, candidate: Candidate) -> float:
        scores, weights = candidate.scores, self._context.settings.evolve
        if "correctness" not in scores:
            scores["correctness"] = correctness(candidate.pair_accuracy, self._baseline)
            scores["simplicity"] = simplicity(candidate.program)
        scores["evolution"] = (
            weights.correctness * scores["correctness"]
            + weights.transfer * scores.get("transfer", 0)
            + weights.simplicity * scores["simplicity"]
        )
        return scores["evolution"]

    def _solves(self, candidate: Candidate) -> bool:
        """Without a judge, a fit is all the evidence there can be."""
        confident = candidate.scores.get("transfer", 0) >= self._context.settings.evolve.confident
        return candidate.complete and (confident or self._judge is None)
