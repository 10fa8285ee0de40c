"""The native search as a step of a task: within its budget, replayable, and from other programs."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from arcfast.programs import Program
from arcfast.search import WORK_PER_EFFORT, Findings, Start, search
from arcfast.solver.candidate import Candidate, Draft, by_merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import native_outcomes
from arcfast.solver.evaluation.scoring import Trial
from arcfast.solver.protocols import Entry
from arcfast.tasks import Puzzle

_MOST_STARTS = 16  # each widens the search; the rest are still candidates


class SearchRun(NamedTuple):
    findings: Findings
    starts: list[Candidate]  # as `Answer.start` numbers them
    began: float  # seconds into the task
    seconds: float


def work_for(effort: float) -> int:
    """The search's budget in its own counted unit."""
    return int(effort * WORK_PER_EFFORT)


def run_search(
    context: Context,
    key: str,
    starts: Sequence[Candidate],
    work: int,
    *,
    wait_for_worker: bool,
    first_step: Program | None = None,
) -> SearchRun | None:
    """Searches, or repeats the search that the journal has at `key`. None if the task stops first.

    With `wait_for_worker`, only an interrupt gives None: time in the queue is not counted, and even
    the shortest limit gives some answer. The work done fixes the findings, so the journal holds
    only that.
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
        if (
            done := context.compute(search_job, *arguments, wait_for_worker=wait_for_worker)
        ) is None:
            return None
        context.searches[key] = done
        if wait_for_worker:
            budget.exclude_wait(max(0.0, budget.elapsed - began - done[1]))
    found, seconds = context.searches[key]
    if not recorded:
        # With one unit less than it did, a replay is cut short at the same point.
        spent = found.work - 1 if found.cut_short else found.work
        context.remember(key, Entry("search", "search", str(spent)))
    return SearchRun(found, starts, began, seconds)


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


def admit_answers(context: Context, searched: SearchRun) -> list[Candidate]:
    """Makes candidates of the answers, each dated by the work done when it was found."""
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
    """The best that give any grid, one for each behaviour."""
    distinct: dict[int, Candidate] = {}
    for start in by_merit(starts):
        if start.runs:
            distinct.setdefault(start.behaviour, start)
    return list(distinct.values())[:_MOST_STARTS]
