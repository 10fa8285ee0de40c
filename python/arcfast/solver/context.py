"""One task's search: all that a strategy reads, calls and states."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from arcfast.optimize.problem import Request
from arcfast.solver.attempts import Ranking, by_merit
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.evaluator import Evaluator
from arcfast.solver.limits import Limits
from arcfast.solver.protocols import (
    Entry,
    Executor,
    Journal,
    Judge,
    Models,
    Proposer,
    ReplayDiverged,
)
from arcfast.solver.result import Waypoint
from arcfast.solver.settings import Settings
from arcfast.tasks import Grid, Puzzle

T = TypeVar("T")


class Context:
    def __init__(
        self,
        task: Puzzle,
        settings: Settings,
        limits: Limits,
        journal: Journal | None = None,
        executor: Executor | None = None,
        models: Models | None = None,
    ) -> None:
        self.task, self.settings, self.limits = task, settings, limits
        self.journal, self.models = journal, models
        self._executor = executor
        # Seeded by content, so that a task's name does not change its result.
        self.random = np.random.default_rng([settings.seed, int(task.content_hash(), 16)])
        self.step = 0
        self.candidates: list[Candidate] = []
        self.evaluated: list[Candidate] = []  # one for each draft, so with repeats
        self.evaluator = Evaluator(self)

        # What a strategy states. It does so as it goes, since a limit can end it at any step.
        self.ranking: Ranking = by_merit
        self.sure = False
        self.votes: Sequence[Grid | None] = ()  # a first attempt for each test input
        self.paths: list[list[Waypoint]] = []

    @cached_property
    def proposer(self) -> Proposer:
        """A strategy may assign another."""
        if self.models is None or self.settings.model is None:
            from arcfast.solver.native import NativeProposer

            return NativeProposer(self)
        return self.models.proposer(self)

    @cached_property
    def judge(self) -> Judge | None:
        return self.models.judge(self) if self.models and self.settings.model else None

    def next_step(self) -> int:
        """Checks the limits and numbers a new step. A call's journal key is `STEP/SAMPLE`."""
        self.limits.check()
        self.step += 1
        return self.step

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Candidate]]:
        """Proposes and scores candidates for each request."""
        drafts = self.proposer.propose(requests, hypotheses)
        scored = iter(self.evaluate([draft for group in drafts for draft in group]))
        return [[next(scored) for _ in group] for group in drafts]

    def evaluate(self, drafts: Sequence[Draft]) -> list[Candidate]:
        """A candidate for each draft. A program seen before gives the candidate it gave then."""
        known = len(self.candidates)
        scored = self.evaluator.evaluate(drafts)
        self.evaluated += scored
        if self.journal is not None and len(self.candidates) > known:
            self.journal.keep(self.candidates[known:])
        self.limits.check_halted()
        return scored

    def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        """Runs CPU work on the executor, or here if there is none."""
        if self._executor is None:
            return job(*arguments)
        return self._executor.submit(job, *arguments).result()

    def recall(self, key: str, request: str) -> str | None:
        """The stored reply to a request, if there is one."""
        entry = self.journal.read(key) if self.journal is not None else None
        if entry and entry.request != request:
            raise ReplayDiverged(f"task {self.task.id}: the request at {key} has changed")
        return entry.reply if entry else None

    def remember(self, key: str, entry: Entry) -> None:
        """Stores a reply. Call it before using the reply."""
        if self.journal is not None:
            self.journal.write(key, entry)
