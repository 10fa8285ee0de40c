"""Lets a brief search finish native candidates, so that each is judged as a first step."""

from dataclasses import replace

from arcfast.optimize import Evaluation
from arcfast.solver.candidate import Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.native.search import run_search, work_for
from arcfast.solver.ranking import (
    BASIS_SHORTER,
    Conclusion,
    Vote,
    by_votes,
    odds,
    strongest,
    votes_by_rank,
)

_ANSWERS_KEPT = 2  # of each search, since only two attempts count


class Finisher:
    """Keeps what the searches found for one swarm. With an effort of 0 it changes nothing."""

    def __init__(self, context: Context, effort: float) -> None:
        self._context, self._work = context, work_for(effort)
        self._evaluations: dict[int, Evaluation] = {}  # by the first step's behaviour
        self._votes: list[Vote] = []
        self._fits: list[Candidate] = []  # first steps that need no more
        self._sure = False

    def finish(self, step: Candidate) -> None:
        """Searches for programs that begin with `step`, and counts their votes."""
        context = self._context
        if step.complete:
            self._fits.append(step)
        if isinstance(step.program, str) or step.behaviour in self._evaluations or self._sure:
            return
        # A limit may have cut this step's group short, and must not change what is found.
        if not self._work or not context.budget.allows_step():
            return
        key = f"finish/{step.id}"
        searched = run_search(
            context, key, [], self._work, wait_for_worker=False, first_step=step.program
        )
        if searched is None:
            return
        found = searched.findings
        answers = found.answers[:_ANSWERS_KEPT]
        finished = context.evaluate([Draft(a.program, "search", (step.id,)) for a in answers])
        weights = odds([answer.probability for answer in found.answers])
        for candidate, answer, weight in zip(finished, answers, weights, strict=False):
            candidate.scores["bits"] = answer.bits
            self._votes.append(Vote(candidate.predictions, weight, candidate))
        self._sure = found.sure
        # A long fit is easy to come by, so it counts only as far as it is likely to be right.
        value = finished[0].fitness + finished[0].fits * answers[0].probability
        self._evaluations[step.behaviour] = Evaluation(value, solved=found.sure or step.complete)

    def evaluate(self, step: Candidate) -> Evaluation:
        """Scores a step by what the search made of it, if it was finished."""
        own = Evaluation(step.objective, solved=step.complete)
        return self._evaluations.get(step.behaviour, own)

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        """The swarm's conclusion, with the searches' votes in it."""
        if not self._votes:
            return conclusion
        # A limit can come between finding a fit and finishing it.
        unfinished = (fit for fit in self._fits if fit.behaviour not in self._evaluations)
        votes = strongest(self._votes + votes_by_rank(self._context.task, by_merit(unfinished)))
        return replace(
            conclusion, leaders=by_votes(votes), basis=BASIS_SHORTER, votes=votes, sure=self._sure
        )
