"""The record of one task's search. It only grows: a strategy adds to it and replaces nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from arcfast.solver.candidate import NO_ID, Candidate, Draft, Program
from arcfast.solver.environment import Environment
from arcfast.solver.evaluation.execution import Outcomes, run_programs
from arcfast.solver.evaluation.scoring import Trial, score
from arcfast.timing import span


@dataclass(eq=False)
class Context(Environment):
    """What every strategy is given: the task's environment, and the candidates so far."""

    # Finished native searches by journal key. A caller that solves the task twice may keep them.
    searches: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.step = 0
        self.candidates: list[Candidate] = []
        self.evaluated: list[Candidate] = []  # one for each draft, so with repeats
        self.replies: Counter[str] = Counter()  # to requests for programs: "usable", or why not
        self._known: dict[Program, Candidate] = {}
        self._previewed: dict[Program, Outcomes] = {}

    @cached_property
    def random(self) -> "np.random.Generator":
        """Seeded by content, so that a task's name does not change its result."""
        return np.random.default_rng([self.settings.seed, int(self.task.content_hash(), 16)])

    def next_step(self) -> int:
        """Numbers a new step. Journal keys begin with it."""
        self.step += 1
        return self.step

    def evaluate(self, drafts: Sequence[Draft], fraction: float = 1) -> list[Candidate]:
        """A candidate for each draft. A program seen before gives the candidate it gave then.

        Running them may take `fraction` of the time that remains.
        """
        outcomes, now = self.run([draft.program for draft in drafts], fraction), self.budget.elapsed
        return self.admit([Trial(d, outcomes.get(d.program, []), now) for d in drafts])

    def run(self, programs: Sequence[Program], fraction: float = 1) -> dict[Program, Outcomes]:
        """The outcomes of those that are not candidates yet."""
        new = [program for program in dict.fromkeys(programs) if program not in self._known]
        outcomes = {p: self._previewed.pop(p) for p in new if p in self._previewed}
        # Native proposers count their own.
        self.budget.evaluations += sum(isinstance(program, str) for program in new)
        return outcomes | run_programs(self, [p for p in new if p not in outcomes], fraction)

    def evaluate_groups(self, groups: Sequence[Sequence[Draft]]) -> list[list[Candidate]]:
        """As `evaluate`, in one batch, keeping the drafts' groups."""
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

    def preview(self, draft: Draft, outcomes: Outcomes | None = None) -> Candidate:
        """Scores a program without giving it an id, so that threads may call this in any order.

        It is not run again when it is evaluated, and not at all if its outcomes are given.
        """
        program = draft.program
        if known := self._known.get(program):
            return known
        if program not in self._previewed:
            self._previewed[program] = outcomes or run_programs(self, [program])[program]
        trial = Trial(draft, self._previewed[program], self.budget.elapsed)
        return score(self, trial, NO_ID, self.step)
