"""Builds report.html: one file with the page's code and the run's data inside."""

import hashlib
import math
import time
from base64 import b64encode
from collections.abc import Collection, Sequence
from pathlib import Path
from string import Template

from arcfast.errors import InputError
from arcfast.report.html.overview import run_entry, task_entry
from arcfast.report.html.task_page import TaskPage, essentials, packed
from arcfast.runs.storage.folder import REPORT
from arcfast.runs.storage.writing import replace_file
from arcfast.runs.view import RunView, TaskView

ROOM = 18_000_000  # bytes for all the task pages, which keeps the file under 20 MB
_MOST_FOR_ONE = 1_000_000
_TASKS_A_SNAPSHOT = 32  # a longer one could keep a resume waiting
_PAGE = Path(__file__).with_name("page")
# These become one module, so each comes after those whose constants it needs when it loads.
_SCRIPTS = (
    *("dom", "format", "data", "code", "grids", "charts"),
    *("budget", "list", "overview"),
    *("tree", "progress", "conversation", "candidate", "explorer", "steps", "task", "main"),
)
_STYLES = ("base", "overview", "grids", "charts")


def write_report(
    run: RunView,
    views: list[TaskView],
    *,
    in_full: Collection[str] = (),
    ends: float = math.inf,
    out: Path | None = None,
) -> Path:
    """The tasks named `in_full` have no limit on their room.

    Tasks reached after the moment `ends`, by `time.monotonic`, get their grids alone.
    """
    if unknown := set(in_full) - {view.task.id for view in views}:
        raise InputError(f"the run in {run.folder} has no task {min(unknown)!r}")
    entries, pages, room = [], [], min(_MOST_FOR_ONE, ROOM / (len(views) or 1))
    for start in range(0, len(views), _TASKS_A_SNAPSHOT):
        with run.snapshot():
            for view in views[start : start + _TASKS_A_SNAPSHOT]:
                if time.monotonic() < ends:
                    page = TaskPage(run, view)
                    entries.append(task_entry(view, page.family.rows))
                    pages.append(page.pack(math.inf if view.task.id in in_full else room))
                else:
                    entries.append(task_entry(view, {}))
                    pages.append(packed(essentials(view)))
    overview = packed(run_entry(run, views) | {"tasks": entries})
    path = out or run.folder / REPORT
    replace_file(path, _html(overview, pages))
    return path


def write_notice(folder: Path) -> None:
    """Stands in for the first report, so that even a killed run says how to get one."""
    if not (folder / REPORT).exists():
        replace_file(folder / REPORT, _joined(["notice"], "html"))


def _html(overview: str, pages: list[str]) -> str:
    script = _joined(_SCRIPTS, "js")
    return Template(_joined(["report"], "html")).substitute(
        style=_joined(_STYLES, "css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        overview=overview,
        pages="\n".join(f'<script type="text/plain" class="task">{p}</script>' for p in pages),
    )


def _joined(names: Sequence[str], suffix: str) -> str:
    return "\n".join((_PAGE / f"{name}.{suffix}").read_text(encoding="utf-8") for name in names)
