"""Redraws docs/images/report.png from a real run: .venv/bin/python scripts/report_picture.py

It needs Chromium, and looks best with the Inter font installed.
"""

import shutil
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parents[1]
TASK_COUNT, SHOWN_TASK = 60, "0ca9ddb6"
COLLAGE = """
<body style="margin: 0; background: #dfe6f3">
<style>img {{ position: absolute; border-radius: 12px; outline: 1px solid #0002 }}</style>
<img src="{overview}" style="left: 24px; top: 24px; width: 790px">
<img src="{task}" style="right: 24px; bottom: 24px; width: 560px">
"""


def solve(folder: Path) -> None:
    ids = (ROOT / "benchmarks/splits/study-arc1.txt").read_text().split()[:TASK_COUNT]
    command = [sys.executable, "-m", "arcfast", "solve", f"arc1/train:{','.join(ids)}"]
    subprocess.run([*command, "--time", "0.3", "--out", folder], check=True)


def photograph(browser: Browser, address: str, width: int, height: int, dark: bool) -> str:
    with browser.new_page(
        viewport={"width": width, "height": height},
        color_scheme="dark" if dark else "light",
        device_scale_factor=2,
    ) as page:
        page.goto(address)
        page.locator(".curve").first.wait_for(state="attached")
        page.locator(".grid, .preview svg").first.wait_for()
        page.wait_for_timeout(500)  # the other previews
        return f"data:image/png;base64,{b64encode(page.screenshot()).decode()}"


def draw(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        overview = photograph(browser, report.as_uri(), 1000, 790, dark=False)
        task = photograph(browser, f"{report.as_uri()}#task/{SHOWN_TASK}", 770, 858, dark=True)
        page = browser.new_page(viewport={"width": 1420, "height": 672})
        page.set_content(COLLAGE.format(overview=overview, task=task))
        page.screenshot(path=ROOT / "docs/images/report.png")


if __name__ == "__main__":
    with TemporaryDirectory() as parent:
        solve(folder := Path(parent, "study-tasks"))
        draw(folder / "report.html")
