"""A run of every format opens whole and resumes. The samples' replies are scripted."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from arcfast import InputError, RunView, load_tasks
from arcfast.report.html.document import write_report
from arcfast.runs.run import open_run
from arcfast.runs.storage.database import FORMAT
from arcfast.runs.storage.records import pack_result
from arcfast.runs.view import scores_of
from arcfast.solver import load_settings

from tests.support.command import arcfast, make_task, write_json, write_tasks
from tests.support.model_server import ModelServer, fenced
from tests.support.runs import QUICK, solve_all
from tests.support.staged import candidate, result, stage_run

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_each_format_opens_reports_and_resumes(number, source, out):
    shutil.copytree(STORED / f"format-{number}", out)
    assert schema(out)[0] == number
    with RunView(out) as view:
        assert scores_of(view.tasks()).marks == {"t0": [True], "t1": [True, True]}
        assert view.result("t1").fits and write_report(view, view.tasks()).exists()
        settings = load_settings(**view.latest_command().settings)
    with open_run(out, load_tasks(write_tasks(source, 2)), settings) as run:
        assert run.resumed and not run.tally.unfinished
    submission = json.loads((out / "submission.json").read_text())
    assert submission["t0"][0]["attempt_1"] == make_task(0)["test"][0]["output"]


def test_format_1_has_its_spend_family_and_replies():
    with RunView(STORED / "format-1") as view:
        assert view.spend() == (4, 400, 200, pytest.approx(0.0008))
        best = view.result("t1").best
        assert (best.parents, best.fits) == ((0,), True)
        [turn] = view.conversations("t1")[best.exchange]
    assert best.source.strip().splitlines()[-1] in turn.text


def test_format_2_has_its_ranking_and_conversations():
    with RunView(STORED / "format-2") as view:
        solved = view.result(task := view.task("t0").task)
        turns = view.conversations("t0")[solved.best.exchange]
    first = solved.predictions[0][0]
    assert (first.probability, first.source) == (6 / 7, solved.programs[0])
    assert [len(turn.cells) for turn in turns] == [1, 1, 0]
    np.testing.assert_equal(turns[0].cells[0].pictures, [task.examples[0].input])


def schema(folder):
    with closing(sqlite3.connect(folder / "run.db")) as sql:
        tables = sql.execute("SELECT name FROM sqlite_master ORDER BY name").fetchall()
        columns = [sql.execute(f"PRAGMA table_info({name})").fetchall() for (name,) in tables]
        return sql.execute("PRAGMA user_version").fetchone()[0], columns


def test_format_1_is_read_as_it_is_and_migrated_only_by_a_resume(workers, source, tmp_path, out):
    shutil.copytree(STORED / "format-1", out)
    before = (out / "run.db").read_bytes()
    exported = arcfast("export", out).stdout
    assert "attempt 2" in arcfast("show", out, "t1").stdout
    assert (out / "run.db").read_bytes() == before
    with pytest.raises(InputError, match="other settings"):
        solve_all(workers, source, out, **QUICK)
    assert schema(out)[0] == 1

    with RunView(out) as view:
        settings = load_settings(**view.latest_command().settings)
    tasks = load_tasks(write_tasks(source, 3))
    with open_run(out, tasks, settings) as run:
        run.record("t2", pack_result(result(tasks[2], [candidate(tasks[2], np.fliplr)]), 1))
    *old, new = arcfast("export", out).stdout.splitlines()
    assert old == exported.splitlines() and json.loads(new)["predictions"][0][0]["probability"] > 0
    assert schema(out) == schema(stage_run(tmp_path / "new", tasks, []))


@pytest.mark.parametrize("auto", [{}, {"strategy": "evolve"}], ids=str)
def test_an_unfinished_run_of_format_1_keeps_its_replies_and_goes_on(workers, source, out, auto):
    """0.1.0 wrote the sample under `auto` and `--max-calls 2`. Its model missed the task "open"."""
    shutil.copytree(STORED / "format-1-unfinished", out)
    with RunView(out) as view:
        write_json(source, {one.task.id: one.task.to_dict() for one in view.tasks()})
        done, spent = view.result("done").to_dict(), view.spend()
        replies, missed = view.exchanges("open"), view.result("open")
    assert len(replies) == spent.calls == 2 and not missed.fits

    right = fenced("def transform(grid):\n    return grid.cumsum(axis=1) % 10")
    with ModelServer(lambda call: right) as server:
        options = server.options() | {"auto": auto, "price": (1, 1), "search": {"effort": 0.02}}
        with closing(sqlite3.connect(out / "run.db")) as sql, sql:  # the port is new each time
            sql.execute(
                "UPDATE commands SET settings = json_set(settings, '$.base_url', ?)",
                (options["base_url"],),
            )
        solve_all(workers, source, out, max_calls=2, **options)
        assert not server.calls
        finished = solve_all(workers, source, out, max_calls=8, **options)
        other = {"auto": {} if auto else {"strategy": "evolve"}}
        with pytest.raises(InputError, match=r"auto\.strategy was"):
            solve_all(workers, source, out, **options | other)

    assert finished.run.resumed and finished.tasks["open"].marks == [True]
    with RunView(out) as view:
        assert view.result("done").to_dict() == done
        assert set(replies.values()) < set(view.exchanges("open").values())
        assert set(missed.programs) <= {one.source for one in view.candidates("open")}
        assert view.spend().calls == spent.calls + len(server.calls)
        assert view.spend().dollars > spent.dollars
