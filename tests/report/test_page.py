"""The report in headless Chromium."""

import json
from dataclasses import replace

import numpy as np
import pytest
from arcfast.report.html import document
from arcfast.runs.run import open_run
from arcfast.runs.storage.journal import TaskJournal
from arcfast.runs.storage.records import pack_result
from arcfast.solver import load_settings
from arcfast.solver.protocols import Entry
from arcfast.solver.result import Waypoint
from arcfast.tasks.picture import PALETTE
from playwright.sync_api import expect

from tests.support.page import MARKUP, READ_CELLS, section
from tests.support.staged import (
    candidate,
    mirror_tasks,
    result,
    spoil,
    stage_every_verdict,
    stage_run,
)


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    return stage_every_verdict(tmp_path_factory.mktemp("run"))


def stage_family(folder, task, size, text="text", padding=0):
    """A chain of model-written candidates whose last one fits, and a swarm that walked it."""
    noise = np.random.default_rng(0)
    family = [
        candidate(
            task,
            np.fliplr if number == size - 1 else spoil,
            id=number,
            parents=(number - 1,) if number else (),
            seconds=number / 100,
            program=f"# {text} {number}{noise.bytes(padding).hex()}",
            explanation=f"why {text}",
            change=text,
            origin=text,
            exchange=f"{number}/0",
        )
        for number in range(size)
    ]
    paths = [[Waypoint(n, n / size, side * n * n) for n in range(size)] for side in (1, -1)]
    with open_run(folder, [task], load_settings(), [text]) as run:
        journal = TaskJournal(run.database, task.id)
        for number in range(size):
            reply = {"text": f"reply {text} {number}", "finish": "complete", "model": text}
            journal.write(f"{number}/0", Entry("reply", f"ask {text} {number}", json.dumps(reply)))
        run.record(task.id, pack_result(result(task, family, paths=paths, detail=text), 1))
    return folder


def test_the_overview_scores_sorts_and_filters(visit, verdicts):
    page = visit(verdicts)
    expect(page.locator(".figures strong").first).to_have_text("18.8%")  # 1.5 of 8
    expect(section(page, "Score against budget")).to_contain_text("score 18.8%")
    expect(section(page, "Score against budget").locator(".curve")).to_have_count(2)
    names = ["right", "partly right", "fits", "fits but wrong", "near miss", "miss"]
    expect(page.locator("tbody .badge")).to_have_text([*names, "error", "error", "no result"])
    ids = page.locator("td.id")
    page.locator("th", has_text="Time").get_by_role("button").dblclick()
    expect(ids).to_have_text([f"t{n}" for n in (6, 5, 4, 3, 2, 1, 0, 7, 8)])
    page.get_by_role("button", name="error 2").click()
    expect(ids).to_have_text(["t6", "t7"])

    page.get_by_role("link", name="t6").click()
    expect(section(page, "Examples")).to_contain_text("ZeroDivisionError")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".description")).to_contain_text("its worker crashed")
    expect(page.get_by_role("link", name="Next")).to_have_count(0)
    page.locator("nav a").first.click()
    page.get_by_label("Find a task").fill("T7")
    expect(ids).to_have_text(["t7"])


def test_grids_have_their_colours_marks_and_digits(visit, verdicts):
    page, answer = visit(verdicts, "t3"), mirror_tasks(4, tests=2)[3].answers[0]
    attempts = section(page, "Attempts")
    drawn = attempts.get_by_label("answer 4×5").first.evaluate(READ_CELLS)  # noqa: RUF001
    assert drawn == np.array(PALETTE)[answer].tolist()

    attempt = attempts.locator("figure", has_text="attempt 1").first
    expect(attempt).to_contain_text("1 wrong")
    box = attempt.locator(".cross").last.evaluate("p => [p.getBBox().x, p.getBBox().width]")
    assert 0 < box[0] < sum(box) < 1
    expect(attempt.locator(".numerals")).to_be_hidden()
    page.get_by_role("button", name="Digits").click()
    expect(attempt.locator(".numerals")).to_be_visible()
    digits = attempts.locator(".numerals").nth(1).text_content()
    assert sorted(digits) == sorted(map(str, answer.flat))
    page.get_by_role("button", name="Mark wrong cells").click()
    expect(attempt.locator(".wrong")).to_be_hidden()


def test_each_candidate_opens_and_all_text_stays_text(visit, tmp_path):
    task = mirror_tasks(1)[0]
    task = replace(task, puzzle=replace(task.puzzle, id=MARKUP))
    page = visit(stage_family(tmp_path, task, 4, MARKUP))
    page.locator("td.id a").click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(section(page, "Best program").locator("pre")).to_have_text(f"# {MARKUP} 3")
    expect(section(page, "Swarm").locator(".trail")).to_have_count(2)
    expect(section(page, "Fitness over time").locator(".node")).to_have_count(4)
    expect(section(page, "Family tree").locator(".edge.line")).to_have_count(3)

    section(page, "Family tree").locator(".node[data-id='1']").click()
    opened = section(page, "Candidate")
    expect(opened.locator(".code")).to_have_text(f"# {MARKUP} 1")
    expect(opened.get_by_text("1 wrong")).to_have_count(4)
    opened.get_by_text("Model exchange").click()
    expect(opened.locator(".prompt")).to_have_text(f"ask {MARKUP} 1")
    expect(opened.locator(".reply")).to_have_text(f"reply {MARKUP} 1")
    opened.get_by_role("button", name="Parent 0").click()
    expect(opened.locator("h2")).to_have_text("Candidate 0")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("footer")).to_be_empty()


@pytest.mark.parametrize("task_id", ["x/a", "a b+c", "é&1"])
def test_a_link_takes_the_id_as_it_is_written(visit, tmp_path, task_id):
    task = mirror_tasks(1)[0]
    task = replace(task, puzzle=replace(task.puzzle, id=task_id))
    expect(visit(stage_run(tmp_path, [task], []), task_id).locator("h1")).to_have_text(task_id)


def test_a_page_keeps_to_its_size_and_says_what_is_left_out(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "BYTES_FOR_ALL_PAGES", 20_000)
    page = visit(stage_family(tmp_path, mirror_tasks(1)[0], 100, padding=2000), "t0")
    assert len(page.locator("script.task").text_content()) <= 20_000
    nodes = section(page, "Family tree").locator(".node")
    expect(nodes.last).to_have_attribute("data-id", "99")
    left = 100 - nodes.count()
    expect(page.locator("footer")).to_contain_text(f"{left} of 100 candidates and {left} of 100")
    expect(page.locator(".edge.skips")).to_have_count(1)

    visit(tmp_path, "t0", in_full=["t0"])
    expect(nodes).to_have_count(100)


def test_one_huge_text_is_shortened(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "BYTES_FOR_ALL_PAGES", 20_000)
    page = visit(stage_family(tmp_path, mirror_tasks(1)[0], 1, padding=500_000), "t0")
    assert len(page.locator("script.task").text_content()) <= 20_000
    expect(section(page, "Best program")).to_contain_text("characters left out")


def test_a_hurried_report_has_the_attempts_and_says_what_it_lacks(visit, verdicts):
    page = visit(verdicts, "t0", ends=0)
    expect(section(page, "Attempts").locator("b.right")).to_have_count(2)
    expect(section(page, "Best program")).to_contain_text("def transform")
    expect(page.locator("footer")).to_contain_text("The search is left out")


def test_a_run_without_answers_or_results_shows_no_score(visit, tmp_path):
    page = visit(stage_run(tmp_path, [replace(mirror_tasks(1)[0], answers=(None,))], []))
    expect(page.locator(".figures")).to_contain_text("no answers are known")
    expect(section(page, "Fits against budget").locator(".curve")).to_have_count(1)
    page.locator("tbody tr").click()
    expect(page.locator(".description")).to_have_text("The task has no result yet.")


@pytest.mark.parametrize("task_id", [None, "t0"])
def test_a_phone_does_not_scroll_sideways(visit, page, tmp_path, task_id):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(stage_family(tmp_path, mirror_tasks(1)[0], 5, "w" * 200), task_id)
    page.locator(".curve").first.wait_for(state="attached")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
