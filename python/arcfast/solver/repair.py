"""Mends a model's near misses with CPU time, which costs no call."""

from collections.abc import Sequence

from arcfast.search import WORK_PER_EFFORT
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.measures import changes_nothing
from arcfast.solver.searching import admit_answers, run_search
from arcfast.solver.sweep import sweep


class Repairer:
    """Tries other constants, and then has the native search finish the program."""

    def __init__(self, context: Context, native: Sequence[Candidate]) -> None:
        """`native` holds what the search found by itself."""
        self._context = context
        self._native = {candidate.behaviour for candidate in native}
        self._mended: dict[int, list[Candidate]] = {known: [] for known in self._native}

    def repair(self, misses: Sequence[Candidate]) -> list[Candidate]:
        """Better programs, made of those of one reply. A behaviour is searched from only once."""
        context = self._context
        swept = context.evaluate(list(filter(None, (sweep(context, miss) for miss in misses))))
        if any(candidate.fits for candidate in swept):
            return swept
        starts = [c for c in (*misses, *swept) if c.runs and not changes_nothing(c, context.task)]
        if new := [start for start in starts if start.behaviour not in self._mended]:
            self._mended |= dict.fromkeys((start.behaviour for start in new), self._finish(new))
        return swept + list(dict.fromkeys(c for s in starts for c in self._mended[s.behaviour]))

    def _finish(self, starts: Sequence[Candidate]) -> list[Candidate]:
        """The search's best answer, if it fits and owes that to one of the starts."""
        context, settings = self._context, self._context.settings
        work = int(settings.auto.repair * settings.search.effort * WORK_PER_EFFORT)
        if not work or not context.budget.allows_step():
            return []
        searched = run_search(context, starts, work)
        if searched is None or (answer := searched.findings.answers[0]).start is None:
            return []
        [made] = admit_answers(context, searched, [answer], "repair")
        return [made] if made.complete and made.behaviour not in self._native else []
