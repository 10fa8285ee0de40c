"""Builds report.html: one file with the page's code and the run's data inside."""

import hashlib
import math
import time
from base64 import b64encode
from collections.abc import Collection
from pathlib import Path
from string import Template

from arcfast.errors import InputError
from arcfast.report.html.bundle import bundle
from arcfast.report.html.overview import run_entry, task_entry
from arcfast.report.html.task_page import TaskPage, basic_page, packed
from arcfast.runs.storage.folder import REPORT
from arcfast.runs.storage.writing import replace_file
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView

BYTES_FOR_ALL_PAGES = 18_000_000  # which keeps the file under 20 MB
_BYTES_FOR_ONE_PAGE = 1_000_000
_TASKS_A_SNAPSHOT = 32  # a longer one could keep a resume waiting
_PAGE = Path(__file__).with_name("page")
_STYLES = ("base", "overview", "grids", "charts", "task")


def write_report(
    run: RunView,
    views: list[TaskView],
    *,
    in_full: Collection[str] = (),
    ends: float = math.inf,
    out: Path | None = None,
) -> Path:
    """The tasks named `in_full` have no limit on their size.

    Tasks reached after the moment `ends`, by `time.monotonic`, get their grids alone.
    """
    if unknown := set(in_full) - {view.task.id for view in views}:
        raise InputError(f"the run in {run.folder} has no task {min(unknown)!r}")
    entries, pages = [], []
    max_bytes = min(_BYTES_FOR_ONE_PAGE, BYTES_FOR_ALL_PAGES / (len(views) or 1))
    for start in range(0, len(views), _TASKS_A_SNAPSHOT):
        with run.snapshot():
            for view in views[start : start + _TASKS_A_SNAPSHOT]:
                if time.monotonic() < ends:
                    page = TaskPage(run, view)
                    entries.append(task_entry(view, page.lineage.rows))
                    pages.append(page.pack(math.inf if view.task.id in in_full else max_bytes))
                else:
                    entries.append(task_entry(view, {}))
                    pages.append(packed(basic_page(view)))
    overview = packed(run_entry(run, views) | {"tasks": entries})
    path = out or run.folder / REPORT
    replace_file(path, _html(overview, pages))
    return path


def write_notice(folder: Path) -> None:
    """Stands in for the first report, so that even a killed run says how to get one."""
    if not (folder / REPORT).exists():
        replace_file(folder / REPORT, _read("notice.html"))


def _html(overview: str, pages: list[str]) -> str:
    script = bundle(_PAGE / "main.js")
    return Template(_read("report.html")).substitute(
        style="\n".join(_read(f"styles/{name}.css") for name in _STYLES),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        overview=overview,
        pages="\n".join(f'<script type="text/plain" class="task">{p}</script>' for p in pages),
    )


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")
