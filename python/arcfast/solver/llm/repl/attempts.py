"""The attempts that one conversation has made so far."""

from collections.abc import Sequence
from dataclasses import replace

from arcfast.solver.candidate import NO_ID, Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import native_outcomes
from arcfast.solver.llm.repl.cells import Submitted
from arcfast.solver.roles import Attempt
from arcfast.tasks.grids import same_grid


class AttemptLog:
    """Its programs have no ids until `register`, since conversations run in any order."""

    def __init__(self, context: Context) -> None:
        self.restated = 0  # submissions in a row of fits that predict what the last one did
        self._context = context
        self._drafts: list[Draft] = []
        self._firsts: list[Attempt] = []  # each replaced the one before
        self._second: Attempt | None = None
        self._submitted = False  # whether the first came from `submit`

    @property
    def first(self) -> Attempt | None:
        return self._firsts[-1] if self._firsts else None

    def submit(self, attempt: int, submitted: Submitted, draft: Draft) -> None:
        """Takes a call of `submit` in the interpreter. `draft` says where it came from."""
        author = None
        if submitted.source is not None:
            self._drafts.append(draft := replace(draft, program=submitted.source))
            author = self._context.preview(draft, native_outcomes(submitted.grids))
        made = Attempt(submitted.grids[len(self._context.task.examples) :], author)
        if attempt == 1:
            same = bool(self._firsts) and len(_distinct([self._firsts[-1], made])) == 1
            self.restated = self.restated + 1 if same and made.fits and self._firsts[-1].fits else 0
            self._firsts.append(made)
            self._submitted = True
        else:
            self._second = made

    def offer(self, draft: Draft) -> Candidate:
        """A program from a reply's text, or a repair. It must beat a submission to replace it."""
        self._drafts.append(draft)
        new, old = self._context.preview(draft), self.first
        if old is None or old.author is None:
            better = old is None or new.complete
        else:
            # A little more fitness is no reason to overrule the model's own choice.
            offered, held = (c.merit._replace(fitness=0) for c in (new, old.author))
            better = offered > held or (offered == held and not self._submitted)
        if better:
            self._firsts.append(Attempt(new.predictions, new))
            self._submitted = False
        return new

    def register(self, explanation: str) -> tuple[list[Candidate], list[Attempt]]:
        """Its programs as candidates, and up to two attempts.

        Without a second attempt, a fit that the first replaced stands in.
        """
        made: dict[object, Candidate] = {}
        for draft in self._drafts:
            parents = [parent for parent in draft.parents if parent != NO_ID]
            if len(parents) < len(draft.parents):  # a repair of a program that had no id yet
                parents = [by_merit(made.values())[0].id]
            words = draft.explanation or explanation
            named = replace(draft, parents=tuple(parents), explanation=words)
            [made[draft.program]] = self._context.evaluate([named])
        earlier = [attempt for attempt in self._firsts[-2::-1] if attempt.fits]
        attempts = _distinct([*self._firsts[-1:], *filter(None, [self._second]), *earlier])
        return list(made.values()), [
            Attempt(grids, author and made[author.program]) for grids, author in attempts[:2]
        ]


def _distinct(attempts: Sequence[Attempt]) -> list[Attempt]:
    kept: list[Attempt] = []
    for attempt in attempts:
        if not any(all(map(same_grid, attempt.grids, other.grids)) for other in kept):
            kept.append(attempt)
    return kept
