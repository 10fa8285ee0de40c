import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from arcfast import InputError, load_tasks, solve
from arcfast.runs.run import open_run
from arcfast.runs.storage.database import FORMAT
from arcfast.runs.storage.naming import choose_folder
from arcfast.runs.storage.writing import StorageError
from arcfast.runs.view import RunView
from arcfast.solver import StopReason, load_settings

from tests.support.command import make_task, noise, write_json, write_tasks
from tests.support.runs import QUICK, contents, solve_all, valid_submission, views


def test_the_submission_is_complete_before_any_work(source, out):
    with open_run(out, load_tasks(source), load_settings()):
        valid_submission(out, source)
        assert [view.stop_reason for view in views(out).values()] == [None] * 4


def test_the_store_gives_back_what_the_solver_found(workers, source, out):
    options = {"strategy": "single", "native": {"evaluations": 1500}}
    solve_all(workers, write_tasks(source, 2, noise), out, **options)
    task = load_tasks(source)[1]
    direct = solve(task, **options)
    with RunView(out) as view:
        stored = view.result("t1")
        np.testing.assert_equal(view.task("t1").task.answers, task.answers)
    assert len(stored.candidates) == len(direct.candidates) > 1
    for kept, made in zip(stored.candidates, direct.candidates, strict=True):
        np.testing.assert_equal(
            vars(kept), vars(made) | {"program": made.source, "seconds": kept.seconds}
        )
    assert stored.to_dict() == direct.to_dict() | {"seconds": stored.seconds}
    assert (stored.authors, stored.programs) == (direct.authors, direct.programs)
    assert direct.programs[0] in (out / "programs/t1.py").read_text()


def test_finished_work_is_kept_and_lost_files_come_back(workers, source, out):
    first = solve_all(workers, source, out, **QUICK)
    programs = contents(out / "programs")
    shutil.rmtree(out / "programs")
    (out / "submission.json").unlink()
    second = solve_all(workers, source, out, **QUICK)
    assert second.run.resumed and not second.run.waiting and not second.run.tally.unfinished
    assert (second.submission, contents(out / "programs")) == (first.submission, programs)
    assert len(programs) == 4


def test_a_raised_limit_continues_the_run_and_a_lowered_one_changes_nothing(workers, source, out):
    write_tasks(source, 3, noise)
    more = QUICK | {"native": {"evaluations": 3000}}
    low = solve_all(workers, source, out, **QUICK)
    raised = solve_all(workers, source, out, **more)
    assert raised.submission == solve_all(workers, source, out / "other", jobs=1, **more).submission
    assert raised.submission != low.submission
    assert solve_all(workers, source, out, **QUICK).submission == raised.submission


def test_a_resume_keeps_a_program_that_was_edited(workers, source, out, caplog):
    solve_all(workers, write_tasks(source, 2, noise), out, **QUICK)
    for number, evaluations in [(1, 1200), (2, 1800)]:
        (out / "programs/t0.py").write_text(f"# correction {number}")
        solve_all(workers, source, out, **QUICK | {"native": {"evaluations": evaluations}})
        assert "def transform" in (out / "programs/t0.py").read_text()
    (out / "programs/t0.py").write_text("# correction 3")
    solve_all(workers, write_tasks(source, 2), out, **QUICK)  # the grids have changed
    kept = {str(path.relative_to(out)): path.read_text() for path in out.glob("programs-*/*")}
    assert kept == {f"programs-kept-{n}/t0.py": f"# correction {n}" for n in (1, 2, 3)}
    assert "t0.py was edited, and is kept as" in caplog.text


def test_the_default_budget_is_a_limit_like_any_other(workers, source, out):
    low = {"search": {"effort": 0.001}}
    first = solve_all(workers, write_tasks(source, 1, noise), out, **low)
    assert first.tasks["t0"].stop_reason is StopReason.EFFORT
    assert not solve_all(workers, source, out, **low).run.waiting
    raised = solve_all(workers, source, out, search={"effort": 0.01})
    assert raised.tasks["t0"].evaluations > first.tasks["t0"].evaluations


def test_a_try_that_is_cut_short_does_not_replace_a_better_result(workers, source, out):
    first = solve_all(workers, write_tasks(source, 2, noise), out, **QUICK)
    second = solve_all(workers, source, out, time=1e-9, **QUICK)
    assert second.tasks["t0"].stop_reason is StopReason.TIME
    assert second.submission == first.submission


def test_a_changed_task_is_solved_afresh_and_the_others_stay(workers, source, out):
    before = json.loads(solve_all(workers, source, out, **QUICK).submission)
    write_json(source, {"t0": make_task(0), "t1": make_task(9, tests=3), "new": make_task(5)})
    second = solve_all(workers, source, out, **QUICK)
    assert [puzzle.id for puzzle in second.run.waiting] == ["new", "t1"]
    after = json.loads(second.submission)
    assert len(after["t1"]) == 3 and all(after[name] == before[name] for name in ("t0", "t2", "t3"))


def test_other_settings_are_refused_and_nothing_is_overwritten(workers, source, out):
    first = solve_all(workers, source, out, **QUICK)
    with pytest.raises(InputError, match="seed was 0, now 1"):
        solve_all(workers, source, out, seed=1, **QUICK)
    assert valid_submission(out, source) == first.submission
    with RunView(out) as view:
        assert len(view.commands()) == 1


def test_a_second_process_is_refused(workers, source, out):
    first = open_run(out, load_tasks(source), load_settings(**QUICK))
    with first, pytest.raises(InputError, match="in use by another"):
        solve_all(workers, source, out, **QUICK)


def test_a_newer_format_is_refused_untouched(workers, source, out):
    solve_all(workers, source, out, **QUICK)
    with closing(sqlite3.connect(out / "run.db")) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = contents(out)
    with pytest.raises(InputError, match="newer format"):
        solve_all(workers, source, out, **QUICK)
    assert contents(out) == before


@pytest.mark.parametrize("name", ["run.db", "submission.json"])
def test_someone_elses_file_is_not_overwritten(workers, source, out, name):
    out.mkdir()
    (out / name).write_text("mine " * 100)
    with pytest.raises(InputError, match=f"{name} is .*not"):
        solve_all(workers, source, out, **QUICK)
    assert (out / name).read_text() == "mine " * 100


def test_ids_cannot_steer_a_path_out_of_the_folder(workers, tmp_path, source, out):
    ids = ["../../escape", str(tmp_path / "absolute"), "", "a\0b", "x" * 999, "'; DROP TABLE tasks"]
    finished = solve_all(
        workers, write_json(source, dict.fromkeys(ids, make_task(0))), out, **QUICK
    )
    assert set(json.loads(finished.submission)) == set(ids)
    assert sorted(tmp_path.iterdir()) == [out, source]
    assert len(list((out / "programs").iterdir())) == len(ids)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_failed_write_leaves_the_old_submission(workers, source, out):
    first = solve_all(workers, source, out, **QUICK)
    (out / ".draft").symlink_to("/dev/full")
    with pytest.raises(StorageError, match="No space left"):
        solve_all(workers, source, out, **QUICK)
    assert valid_submission(out, source) == first.submission


def test_the_default_folder_follows_tasks_and_settings_but_not_limits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def folder(source="tasks", out=None, fresh=False, **options):
        return choose_folder([source], load_settings(**options), out, fresh)

    first = folder()
    assert first == folder("./tasks/", time=3, max_calls=1, max_cost=2) == folder(fresh=True)
    assert len({first, folder("other"), folder(seed=1), folder(model="ollama:a")}) == 4
    for number in (2, 3):
        (latest := folder(fresh=True)).mkdir(parents=True)
        (latest / "run.db").touch()
        assert folder() == latest
        assert folder(fresh=True).name == f"{first.name}-{number}"
    assert folder(out=first) == first
    assert folder(out=first, fresh=True).name == f"{first.name}-3"
