"""What `solve` prints when it ends."""

from collections import Counter

from arcfast.report.show import answer_text
from arcfast.report.standing import Verdict, verdict_of
from arcfast.report.words import counted, dollars, duration, one_line
from arcfast.runs.folder import PROGRAMS, REPORT, SUBMISSION
from arcfast.runs.view import RunView, TaskView, scores_of


def summary_text(run: RunView, views: list[TaskView], only: str | None) -> str:
    """Covers the whole run. `only` is the id of a task to draw first."""
    counts = Counter(map(verdict_of, views))
    lines = {"tasks": ", ".join(f"{counts[v]:,} {v}" for v in Verdict if counts[v])}
    if scores := scores_of(views):
        right = f"{scores.right_tasks:,} of {counted(scores.task_count, 'task')} right"
        lines = {"score": f"{scores.score:.2%}: {right}"} | lines
    wall = sum(command.seconds for command in run.commands())
    lines["time"] = f"{duration(wall)}, {duration(sum(v.cpu_seconds for v in views))} of CPU"
    if (spend := run.spend()).calls:
        tokens = counted(spend.input_tokens + spend.output_tokens, "token")
        lines["spend"] = f"{dollars(spend.dollars)}, {counted(spend.calls, 'call')}, {tokens}"
    for label, name in (("submission", SUBMISSION), ("programs", PROGRAMS), ("report", REPORT)):
        if (run.folder / name).exists():
            lines[label] = one_line(str(run.folder / name))
    pictures = [f"{answer_text(view)}\n" for view in views if view.task.id == only]
    return "\n".join([*pictures, *(f"{label:<11} {text}" for label, text in lines.items())])
