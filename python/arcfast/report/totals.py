"""A whole run's figures in words, for the summary and the report's first page."""

from typing import NamedTuple

from arcfast.report.words import counted, dollars, duration
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView, scores_of


class Totals(NamedTuple):
    score: float | None  # None where no answer is known
    right: str
    wall: str
    cpu: str
    spend: str
    usage: str | None  # None where no model was called


def totals_of(run: RunView, views: list[TaskView]) -> Totals:
    score, right = None, "no answers are known"
    if scores := scores_of(views):
        score = scores.score
        right = f"{scores.right_tasks:,} of {counted(scores.task_count, 'task')} right"
    spend = run.spend()
    tokens = counted(spend.input_tokens + spend.output_tokens, "token")
    return Totals(
        score,
        right,
        wall=duration(sum(command.seconds for command in run.commands())),
        cpu=f"{duration(sum(view.cpu_seconds for view in views))} of CPU",
        spend=dollars(spend.dollars),
        usage=f"{counted(spend.calls, 'call')}, {tokens}" if spend.calls else None,
    )
