"""The native search: no model and no random choices, with programs ranked by their length."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arcfast import _core
from arcfast.solver.attempts import by_merit
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.protocols import Entry
from arcfast.solver.result import StopReason
from arcfast.tasks import Puzzle

WORK_PER_EFFORT = 1_000_000_000
# Time and memory grow with the examples searched, so further ones only check the answers.
MOST_EXAMPLES = 12
_UNLIMITED = 2**62


class Findings(NamedTuple):
    programs: list[_core.Program]  # best first, each with other predictions
    bits: list[float]  # of each program, its wrong cells and the reasons to doubt it
    sure: bool
    cut_short: bool
    nodes: int
    work: int


def search(
    task: Puzzle, work: int, seconds: float = math.inf, without: Sequence[str] = ()
) -> Findings:
    """Searches until the answer is settled, or the work or the time is spent."""
    inputs, outputs = zip(*task.examples[:MOST_EXAMPLES], strict=True)
    return Findings(**_core.search(inputs, outputs, task.test_inputs, work, seconds, set(without)))


def run(context: Context, start: Sequence[Candidate]) -> StopReason:
    settings = context.settings
    alone = settings.strategy == "search" or (settings.strategy == "auto" and not settings.model)
    work = _UNLIMITED if alone and settings.time else int(settings.search.effort * WORK_PER_EFFORT)
    # No limit is checked first: even the shortest time gives some answer.
    context.step += 1
    found = _search_replayably(context, work, context.limits.remaining / (1 if alone else 2))

    candidates = context.evaluate([Draft(program, "search") for program in found.programs])
    for candidate, bits in zip(candidates, found.bits, strict=True):
        candidate.scores["bits"] = bits
    candidates.sort(key=_checks_failed)
    # Fits do not come first: a short program with one wrong cell can beat a long one with none.
    context.ranking = lambda everything: list(dict.fromkeys([*candidates, *by_merit(everything)]))
    context.sure = found.sure and candidates[0].fits and candidates[0].program == found.programs[0]
    if alone:
        context.limits.evaluations += found.nodes
    if not found.cut_short:
        return StopReason.FIT if context.sure else StopReason.EXHAUSTED
    return StopReason.EFFORT if found.work > work else context.limits.time_reason


def _checks_failed(candidate: Candidate) -> int:
    return sum(accuracy < 1 for accuracy in candidate.pair_accuracy[MOST_EXAMPLES:])


def _search_replayably(context: Context, work: int, seconds: float) -> Findings:
    """The work done fixes the result, so that is all that the journal needs."""
    key, without = f"{context.step}/search", context.settings.search.without
    if recorded := context.recall(key, "search"):
        work, seconds = int(recorded), math.inf
    found = context.compute(search, context.task, work, seconds, without)
    if not recorded:
        spent = found.work - 1 if found.cut_short else found.work
        context.remember(key, Entry("search", "search", str(spent)))
    return found
