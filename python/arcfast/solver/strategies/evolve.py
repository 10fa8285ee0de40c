"""Evolution from the identity, scored by correctness, transfer and simplicity."""

from collections.abc import Sequence
from statistics import fmean

from arcfast import _core
from arcfast.optimize import Case, Evaluation, Problem, evolve
from arcfast.solver.attempts import agree, by_merit
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.measures import correctness, simplicity
from arcfast.solver.result import StopReason


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    settings = context.settings.evolve
    [root] = context.evaluate([Draft(_core.Program(), "root")])
    scorer = _Scorer(context, baseline=fmean(root.pair_accuracy))
    context.ranking = scorer.rank
    problem = Problem(
        list(dict.fromkeys([root, *start])),
        context.propose,
        scorer.evaluate,
        differs=lambda child, parent: child.behaviour != parent.behaviour,
    )
    solutions = [m.candidate for m in evolve(problem, settings, context.random).solutions]
    if len(solutions) < settings.solutions:
        return StopReason.EXHAUSTED
    context.sure = context.judge is not None and agree(solutions)
    return StopReason.FIT


class _Scorer:
    def __init__(self, context: Context, baseline: float) -> None:
        self._context, self._baseline = context, baseline
        # Passing examples count as cases too, so that a fit can still be asked to generalise.
        self._cases = [Case(index) for index in range(len(context.task.examples))]

    def evaluate(self, candidates: Sequence[Candidate]) -> list[Evaluation]:
        self._judge(candidates)
        return [
            Evaluation(self._score(c), solved=self._solves(c), cases=self._cases)
            for c in candidates
        ]

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(by_merit(candidates), key=lambda c: (not c.fits, -self._score(c)))

    def _judge(self, candidates: Sequence[Candidate]) -> None:
        judge = self._context.judge
        unjudged = [
            c
            for c in dict.fromkeys(candidates)
            if c.fits and c.explanation and "transfer" not in c.scores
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
        return candidate.complete and (confident or self._context.judge is None)
