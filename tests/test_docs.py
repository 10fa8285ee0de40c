"""The examples in the README and the docs work, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from arcfast import load_tasks
from arcfast.cli import app
from arcfast.solver import load_settings
from typer.main import get_command

from tests.support.command import arcfast, write_json

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def each_block(language):
    found = [pytest.param(code, id=page.stem) for page in PAGES for code in blocks(page, language)]
    return pytest.mark.parametrize("code", found)


def commands(code):
    lines = re.findall(r"^(?:\$ )?(?:arcfast|scripts/run) (.*)", code, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@each_block("python")
def test_python_examples_run(code, tmp_path):
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@each_block("toml")
def test_settings_examples_load(code, tmp_path):
    (path := tmp_path / "settings.toml").write_text(code)
    assert load_settings(path) != load_settings()


@each_block("(?:sh|console)")
def test_commands_have_the_options_shown(code):
    for name, *arguments in commands(code):
        command = get_command(app).commands[name]
        assert command.make_context(name, arguments).params


def test_the_first_commands_of_a_run_work(tmp_path):
    solve, score = commands(blocks(ROOT / "docs/runs.md", "sh")[0])
    assert "report.html" in arcfast(*solve, cwd=tmp_path).stdout
    assert "%" in arcfast(*score, cwd=tmp_path).stdout


def test_the_commands_for_merging_work(tmp_path):
    solve, merge, compare = commands(blocks(ROOT / "docs/beside.md", "sh")[0])
    last = load_tasks("arc1/train:0520fde7")[0]  # not among those solved
    attempts = [{"attempt_1": last.answers[0].tolist(), "attempt_2": []}]
    write_json(tmp_path / "neural.json", {last.id: attempts})
    arcfast(*solve, cwd=tmp_path)
    arcfast(*merge, cwd=tmp_path)
    assert re.search(r"won: \w+.*\n\[2\] lost:$", arcfast(*compare, cwd=tmp_path).stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
