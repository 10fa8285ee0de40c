"""What a task's page says of a result: its ranking, steps, dates, budget and conversations."""

import json
import re
import sqlite3
import zlib
from base64 import b64decode
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from arcfast import Task, programs
from arcfast.report.html.lineage import Lineage
from arcfast.report.html.overview import run_entry, task_entry
from arcfast.report.html.steps import step_drawings
from arcfast.report.html.task_page import TaskPage
from arcfast.report.terminal.show import show_text
from arcfast.runs.run import open_run
from arcfast.runs.storage.journal import TaskJournal
from arcfast.runs.storage.records import CandidateRow, pack_result
from arcfast.runs.view import RunView
from arcfast.solver import load_settings
from arcfast.solver.protocols import Entry
from arcfast.solver.result import Prediction
from playwright.sync_api import expect

from tests.support.page import MARKUP, READ_CELLS, section
from tests.support.staged import candidate, mirror_tasks, result, spoil, stage_run

TASK = mirror_tasks(1)[0]
# Each value is used twice, so that the printer names it.
STEPS = programs.parse("""
def transform(grid):
    turned = flip(grid, 1)
    things = objects(turned)
    sizes = measure(things, "size")
    large = sizes > 1
    return fill(fill(turned, large, 3), large & (sizes == 2) & (measure(things, "width") > 1), 4)
""")


def facts(folder):
    with RunView(folder) as run:
        return run_entry(run, run.tasks())["facts"][4:]


@pytest.mark.parametrize(
    ("settings", "budget"),
    [
        ({"search": {"effort": 2}}, ["search effort 2 a task"]),
        ({"time": 3}, ["3 s a task"]),
        ({"strategy": "swarm", "native": {"evaluations": 1200}}, ["1,200 evaluations a task"]),
    ],
)
def test_the_budget_is_the_one_that_applied(tmp_path, settings, budget):
    assert facts(stage_run(tmp_path, [TASK], [], **settings)) == budget


def test_so_it_is_where_format_1_stored_others(tmp_path):
    limits = json.dumps({"time": None, "calls": None, "effort": 2.0, "evaluations": 36000})
    with closing(sqlite3.connect(stage_run(tmp_path, [TASK], []) / "run.db")) as sql, sql:
        sql.execute("UPDATE commands SET limits = ?", (limits,))
    assert facts(tmp_path) == ["search effort 2 a task"]


def test_programs_are_dated_when_found_and_not_in_the_order_reported(tmp_path):
    found = [
        candidate(TASK, np.fliplr, id=0, seconds=3.0),
        candidate(TASK, np.fliplr, spoil, id=1, seconds=2.0),
        candidate(TASK, np.flipud, id=2, seconds=1.0),
    ]
    with RunView(stage_run(tmp_path, [TASK], [result(TASK, found, seconds=9.0)])) as run:
        page = TaskPage(run, view := run.task("t0"))
    entry = task_entry(view, page.lineage.rows)
    assert (entry["fitAt"], entry["rightAt"]) == (2.0, [3.0])
    assert [row.seconds for row in page.lineage.improvements] == [1.0, 2.0]


def test_a_fit_is_kept_before_a_miss_of_higher_fitness():
    def row(number, fitness, fits):
        return CandidateRow(number, 0, number, "", "[]", fitness, fits, "")

    lineage = Lineage([row(0, 1.0, True), row(1, 0.9, False), row(2, 0.8, True)])
    assert lineage.by_interest([0]) == [0, 2, 1]


def test_each_kind_of_step_is_drawn_with_its_values():
    grid = np.array([[0, 5, 5], [2, 0, 0]], np.uint8)
    [(_, steps)] = step_drawings(STEPS.source, {"Test 1": grid})
    assert [step["name"] for step in steps] == re.findall(r"(\w+) = ", STEPS.source)
    drawn = {step["kind"]: step for step in steps}
    assert drawn["colors"]["grid"] == (3, "550002")
    assert (drawn["objects"]["grid"], drawn["objects"]["count"]) == ((3, "00///1"), 2)
    assert (drawn["measure"]["grid"], drawn["measure"]["levels"]) == ((3, "11///0"), [1, 2])
    assert step_drawings("def transform(grid):\n    x = open('f')\n    return x", {"": grid}) == []


def test_a_page_has_the_steps_the_ranking_and_the_reasons(visit, tmp_path):
    best = candidate(TASK, STEPS.run, program=STEPS)
    grids = [best.predictions[0], TASK.test_inputs[0], TASK.answers[0]]
    solved = replace(
        result(
            TASK, [best], why=MARKUP, search_components={"rules": 3, "views": 1}, warnings=["oh"]
        ),
        predictions=[[Prediction(grid, 0.5 / 2**rank) for rank, grid in enumerate(grids)]],
    )
    page = visit(stage_run(tmp_path, [TASK], [solved]), "t0")
    steps = section(page, "Steps")
    expect(steps.locator("figcaption code")).to_have_text(list(STEPS.steps(TASK.test_inputs[0])))
    steps.get_by_role("button", name="Test 1").click()
    turned = steps.get_by_label("step1").evaluate(READ_CELLS)
    assert turned == page.get_by_label("answer 4×5").evaluate(READ_CELLS)  # noqa: RUF001
    expect(page.locator(".why")).to_have_text(MARKUP)
    expect(section(page, "Best program")).to_contain_text("rules 75%, views 25%")
    page.get_by_text("Further predictions").click()
    expect(page.locator(".remark")).to_have_text(["50% likely", "25% likely", "12.5% likely"])
    expect(page.locator("figure", has_text="rank 3")).to_contain_text("right")
    assert "Components of the search that ran: rules, views." in show_text(
        str(tmp_path), "t0", False
    )


def test_a_conversation_shows_its_cells_and_all_of_it_stays_text(visit, tmp_path):
    def reply(said, **fields):
        return Entry("reply", said, json.dumps({"finish": "complete", "model": "m"} | fields))

    ran = json.dumps({"output": f"out {MARKUP}", "pictures": [[[1, 2, 3]]]})
    entries = {
        "1/0": reply(f"ask {MARKUP}", text="", thinking=f"hm {MARKUP}"),
        "1/0/0/0": Entry("cell", f"print({MARKUP!r})", ran),
        "1/0/1": reply("", text=f"done {MARKUP}"),
    }
    with open_run(tmp_path, [TASK], load_settings()) as run:
        for key, entry in entries.items():
            TaskJournal(run.database, "t0").write(key, entry)
        run.record("t0", pack_result(result(TASK, [candidate(TASK, spoil, exchange="1/0")]), 1))
    calls = section(visit(tmp_path, "t0"), "Model calls")
    calls.get_by_text("Conversation 1/0 · m · 2 turns, 1 cell · gave candidate 0").click()
    calls.get_by_text("Thinking").click()
    texts = [f"ask {MARKUP}", f"hm {MARKUP}", f"print({MARKUP!r})", f"out {MARKUP}"]
    expect(calls.locator("pre")).to_have_text([*texts, f"done {MARKUP}"])
    expect(calls.locator(".cell").get_by_label("picture 1 1×3")).to_be_visible()  # noqa: RUF001
    expect(calls.locator("img")).to_have_count(0)


def test_the_arrow_keys_scroll_a_wide_output_and_stay_on_its_task(visit, tmp_path):
    reply = json.dumps({"text": "", "finish": "complete", "model": "m"})
    with open_run(tmp_path, mirror_tasks(2), load_settings()) as run:
        journal = TaskJournal(run.database, "t0")
        journal.write("1/0", Entry("reply", "ask", reply))
        journal.write(
            "1/0/0/0", Entry("cell", "", json.dumps({"output": "0 " * 500, "pictures": []}))
        )
    page = visit(tmp_path, "t0")
    page.get_by_text("Conversation 1/0").click()
    page.locator(".output").press("ArrowRight")
    expect(page.locator(".output")).not_to_have_js_property("scrollLeft", 0)
    assert page.url.endswith("#task/t0")


@pytest.mark.parametrize(("side", "pairs", "drawn"), [(128, 8, 3), (3, 3000, 20)])
def test_a_large_task_is_drawn_in_part_with_its_misses(visit, tmp_path, side, pairs, drawn):
    grids = np.random.default_rng(0).integers(0, 10, (pairs + 1, side, 1)).repeat(side, 2)
    task = Task.from_dict([(grid, np.fliplr(grid)) for grid in grids], "t0")
    last = task.examples[-1].input
    best = candidate(task, lambda grid: spoil(grid) if grid is last else np.fliplr(grid))
    page = visit(stage_run(tmp_path, [task], [result(task, [best])]), "t0")
    examples = section(page, "Examples")
    expect(examples.locator(".pair")).to_have_count(drawn)
    expect(examples.locator(".pair").last).to_contain_text(re.compile(f"Example {pairs}.*1 wrong"))
    expect(examples).to_contain_text(f"{drawn} of {pairs:,} examples")
    assert len(zlib.decompress(b64decode(page.locator("script.task").text_content()))) < 300_000
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    text = show_text(str(tmp_path), None, digits=False)
    assert f"Example {pairs}\n" in text and f"Not drawn: {pairs - drawn:,} more pairs" in text
