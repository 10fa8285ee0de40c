"""Repairs a model's near misses with CPU time, which costs no call."""

import threading
from collections.abc import Sequence

from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import source_key
from arcfast.solver.evaluation.measures import changes_nothing
from arcfast.solver.native.search import run_search, work_for
from arcfast.solver.native.sweep import sweep

_LEAST_PROBABILITY = 0.3  # of a repair that is kept, since enough rules make any program fit


class Repairer:
    """Tries other constants, and then has the native search finish the program."""

    def __init__(self, context: Context, native: Sequence[Candidate]) -> None:
        """`native` holds what the search found by itself, which is no model's evidence."""
        self._context = context
        self._native = {candidate.behaviour for candidate in native}
        self._lock = threading.Lock()  # two conversations may bring the same program

    def repair(self, miss: Candidate) -> Draft | None:
        """A better program that is made of this one. Threads may call it in any order."""
        context = self._context
        if miss.fits or not miss.runs or changes_nothing(miss, context.task):
            return None
        with self._lock:
            swept = sweep(context, miss)
            best = context.preview(swept) if swept else miss
            if best.fits or not (finished := self._finish(best)):
                return swept
        change = "Finished by the native search."
        draft = Draft(finished, "repair", (miss.id,), miss.explanation, change, miss.exchange)
        made = context.preview(draft)
        return draft if made.complete and made.behaviour not in self._native else swept

    def _finish(self, start: Candidate) -> str | None:
        """The search's best answer, if that uses the start and is likely to be right."""
        context, settings = self._context, self._context.settings
        work = work_for(settings.auto.repair * settings.search.effort)
        key = source_key("repair", start.source)
        if not work or not (context.peek(key) or context.budget.allows_step()):
            return None
        searched = run_search(context, key, [start], work, wait_for_worker=False)
        if searched is None or (answer := searched.findings.answers[0]).start is None:
            return None
        return answer.source if answer.probability >= _LEAST_PROBABILITY else None
