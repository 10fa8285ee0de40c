"""The native search as a step of a task: within its budget, replayable, and from other programs."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from arcfast.programs import Program
from arcfast.search import Findings, Start, search
from arcfast.solver.candidate import Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import native_outcomes
from arcfast.solver.evaluation.scoring import Trial
from arcfast.solver.protocols import Entry
from arcfast.tasks import Puzzle

MOST_STARTS = 16  # each widens the search; the rest are still candidates


class Searched(NamedTuple):
    findings: Findings
    starts: list[Candidate]  # as `Answer.start` numbers them
    began: float  # seconds into the task
    seconds: float


def run_search(
    context: Context,
    key: str,
    starts: Sequence[Candidate],
    work: int,
    *,
    patient: bool,
    first_step: Program | None = None,
) -> Searched | None:
    """None if the task is stopped first. If `patient`, only an interrupt does that: the wait for
    a worker is not counted, and even the shortest time gives some answer.

    The work done fixes the findings, so that is all that the journal needs.
    """
    budget = context.budget
    starts, seconds, began = _worth_offering(starts), budget.for_search(), budget.elapsed
    if recorded := context.recall(key, "search"):
        work, seconds = int(recorded), math.inf
    if key not in context.searches:
        offered = [Start(start.source, start.outputs + start.predictions) for start in starts]
        arguments = (
            context.task,
            work,
            seconds,
            context.settings.search.without,
            offered,
            first_step,
        )
        if (done := context.compute(search_job, *arguments, patient=patient)) is None:
            return None
        context.searches[key] = done
        if patient:
            budget.excuse(max(0.0, budget.elapsed - began - done[1]))
    found, seconds = context.searches[key]
    if not recorded:
        spent = found.work - 1 if found.cut_short else found.work
        context.remember(key, Entry("search", "search", str(spent)))
    return Searched(found, starts, began, seconds)


def search_job(
    task: Puzzle,
    work: int,
    seconds: float,
    without: Sequence[str],
    starts: Sequence[Start],
    first_step: Program | None,
) -> tuple[Findings, float]:
    """The findings, and the seconds that they took."""
    began = time.monotonic()
    found = search(task.examples, task.test_inputs, work, seconds, without, starts, first_step)
    return found, time.monotonic() - began


def admit_answers(context: Context, searched: Searched) -> list[Candidate]:
    """Each is dated by the share of the work that had been done when it was found."""
    answers = searched.findings.answers
    drafts = [
        Draft(a.program, "search", () if a.start is None else (searched.starts[a.start].id,))
        for a in answers
    ]
    # A file that is built around someone's Python counts for what it does in the sandbox.
    confirmed = context.run([d.program for d in drafts if isinstance(d.program, str)])
    pace = searched.seconds / max(1, searched.findings.work)
    trials = [
        Trial(
            draft,
            confirmed.get(draft.program) or native_outcomes(answer.grids),
            min(context.budget.elapsed, searched.began + pace * answer.work),
        )
        for draft, answer in zip(drafts, answers, strict=True)
    ]
    candidates = context.admit(trials)
    for candidate, answer in zip(candidates, answers, strict=True):
        candidate.scores["bits"] = answer.bits
    return candidates


def _worth_offering(starts: Sequence[Candidate]) -> list[Candidate]:
    distinct: dict[int, Candidate] = {}
    for start in by_merit(starts):
        if start.runs:
            distinct.setdefault(start.behaviour, start)
    return list(distinct.values())[:MOST_STARTS]
