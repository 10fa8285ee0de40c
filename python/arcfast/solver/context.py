"""The record of one task's search. It only grows: a strategy adds to it and replaces nothing."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from arcfast.solver.budget import Budget
from arcfast.solver.candidate import Candidate, Draft, Program
from arcfast.solver.environment import Workplace
from arcfast.solver.evaluation.execution import Outcomes, run_programs
from arcfast.solver.evaluation.scoring import Trial, score
from arcfast.solver.protocols import Executor, Journal
from arcfast.solver.settings import Settings
from arcfast.tasks import Puzzle
from arcfast.timing import span


class Context(Workplace):
    def __init__(
        self,
        task: Puzzle,
        settings: Settings,
        budget: Budget,
        journal: Journal | None = None,
        executor: Executor | None = None,
        searches: dict[str, Any] | None = None,
    ) -> None:
        """`searches` keeps native searches by journal key, so that a later go has them."""
        super().__init__(task, settings, budget, journal, executor)
        self.searches = {} if searches is None else searches
        self.step = 0
        self.candidates: list[Candidate] = []
        self.evaluated: list[Candidate] = []  # one for each draft, so with repeats
        self.replies: Counter[str] = Counter()  # to requests for programs: "usable", or why not
        self._known: dict[Program, Candidate] = {}
        self._tried: dict[Program, Outcomes] = {}

    @cached_property
    def random(self) -> "np.random.Generator":
        """Seeded by content, so that a task's name does not change its result."""
        return np.random.default_rng([self.settings.seed, int(self.task.content_hash(), 16)])

    def next_step(self) -> int:
        """Numbers a new step. Journal keys begin with it."""
        self.step += 1
        return self.step

    def evaluate(self, drafts: Sequence[Draft], share: float = 1) -> list[Candidate]:
        """A candidate for each draft. A program seen before gives the candidate it gave then.

        Running them may take `share` of the time that remains.
        """
        outcomes, now = self.run([draft.program for draft in drafts], share), self.budget.elapsed
        return self.admit([Trial(d, outcomes.get(d.program, []), now) for d in drafts])

    def run(self, programs: Sequence[Program], share: float = 1) -> dict[Program, Outcomes]:
        """The outcomes of those that are not candidates yet."""
        new = [program for program in dict.fromkeys(programs) if program not in self._known]
        outcomes = {program: self._tried.pop(program) for program in new if program in self._tried}
        # Native proposers count their own.
        self.budget.evaluations += sum(isinstance(program, str) for program in new)
        return outcomes | run_programs(self, [p for p in new if p not in outcomes], share)

    def evaluate_groups(self, groups: Sequence[Sequence[Draft]]) -> list[list[Candidate]]:
        scored = iter(self.evaluate([draft for group in groups for draft in group]))
        return [[next(scored) for _ in group] for group in groups]

    def admit(self, trials: Sequence[Trial]) -> list[Candidate]:
        """As `evaluate`, for programs that have been run already."""
        first = len(self.candidates)
        with span("fitness"):
            for trial in trials:
                if trial.draft.program not in self._known:
                    candidate = score(self, trial, len(self.candidates), self.step)
                    self._known[trial.draft.program] = candidate
                    self.candidates.append(candidate)
        if self.journal is not None and len(self.candidates) > first:
            self.journal.keep(self.candidates[first:])
        admitted = [self._known[trial.draft.program] for trial in trials]
        self.evaluated += admitted
        return admitted

    def try_out(self, draft: Draft, outcomes: Outcomes | None = None) -> Candidate:
        """Scores a program without giving it an id, so that threads may call this in any order.

        It is not run again when it is evaluated, and not at all if its outcomes are given.
        """
        program = draft.program
        if known := self._known.get(program):
            return known
        if program not in self._tried:
            self._tried[program] = outcomes or run_programs(self, [program])[program]
        return score(self, Trial(draft, self._tried[program], self.budget.elapsed), -1, self.step)
