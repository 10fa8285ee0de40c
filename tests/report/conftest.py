import os
import shutil

import pytest
from arcfast.report.html.document import write_report
from arcfast.runs.view import RunView
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """An offline tab. Any script error, blocked content or request for another file fails."""
    context = browser.new_context(offline=True)
    tab, faults = context.new_page(), []
    tab.set_default_timeout(20_000)
    tab.on("pageerror", faults.append)
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("request", lambda r: r.url.endswith("/report.html") or faults.append(r.url))
    yield tab
    context.close()
    assert not faults


@pytest.fixture
def visit(page):
    """Builds a run's report and opens it, at a task's page if an id is given."""

    def visit(folder, task_id=None, **options):
        with RunView(folder) as run:
            path = write_report(run, run.tasks(), **options)
        page.goto("about:blank")
        page.goto(path.as_uri() + (f"#task/{task_id}" if task_id else ""))
        page.locator("h1").wait_for()
        return page

    return visit
