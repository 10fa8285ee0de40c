"""Builds a run's report and opens it in Chromium: python benchmarks/report.py DIR"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from arcfast.report.html.document import write_report
from arcfast.runs.view import RunView
from playwright.sync_api import Browser, sync_playwright

REPEATS = 3


def time_pages(browser: Browser, path: Path) -> tuple[float, float]:
    """Seconds until the overview has its chart and pictures, then until a task's page has."""
    with browser.new_page() as page:
        started = time.perf_counter()
        page.goto(path.resolve().as_uri())
        page.locator(".curve").first.wait_for(state="attached")
        page.locator(".preview svg").first.wait_for()
        opened = time.perf_counter()
        page.locator("td.id a").first.dispatch_event("click")
        page.locator(".grid").first.wait_for()
        return opened - started, time.perf_counter() - opened


def main(folder: Path) -> None:
    started = time.perf_counter()
    with RunView(folder) as run:
        views = run.tasks()
        path = write_report(run, views)
    built = time.perf_counter() - started
    print(f"{len(views)} tasks: {path.stat().st_size / 1e6:.1f} MB, built in {built:.2f} s")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        overview, task = zip(*(time_pages(browser, path) for _ in range(REPEATS)), strict=True)
    print(f"the overview opens in {median(overview):.2f} s, a task in {median(task):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
