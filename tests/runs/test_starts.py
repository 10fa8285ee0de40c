"""Programs that a user gives to start from."""

import arcfast
import numpy as np
import pytest
from arcfast.runs.starts import Starts
from arcfast.runs.view import RunView

from tests.support import command
from tests.support.puzzles import answers_first, make_puzzle, source
from tests.support.runs import write_config
from tests.support.scripts import PUZZLE, RUNGS, mirrored, rule

QUICK = {"search": {"effort": 0.02}}
LOOP = "def transform(grid):\n    while True: pass"


def test_a_start_that_fits_is_the_answer():
    result = arcfast.solve(PUZZLE, start=[RUNGS[0], RUNGS[2]], **QUICK)
    assert answers_first(result, PUZZLE, rule) and "rung 2" in result.programs[0]


def test_a_start_that_misses_does_not_displace_the_searchs_fit():
    task = command.make_task(0)
    result = arcfast.solve(task, start=source("grid[::-1]"), **QUICK)
    assert result.attempts[0][0].tolist() == task["test"][0]["output"]
    assert result.candidates[0].origin == "start"


def test_starts_that_fail_or_loop_are_reported_and_change_nothing_else():
    options = {"sandbox": {"timeout": 0.1}, **QUICK}
    with pytest.warns(UserWarning, match="start program"):
        result = arcfast.solve(PUZZLE, start=[LOOP, source("1 / 0"), "def ("], **options)
    assert [warning.split()[2] for warning in result.warnings] == ["1", "2", "3"]
    assert "ZeroDivisionError" in result.warnings[1]
    assert (
        result.to_dict()["predictions"] == arcfast.solve(PUZZLE, **options).to_dict()["predictions"]
    )


def test_a_start_that_loops_leaves_the_search_its_time():
    with pytest.warns(UserWarning, match="had not finished"):
        result = arcfast.solve(command.make_task(0), start=[LOOP], time=2, sandbox={"timeout": 600})
    assert result.fits and result.stop_reason == "fit"


def test_a_start_must_be_source():
    with pytest.raises(TypeError, match="source as text, not a"):
        arcfast.solve(PUZZLE, start=[np.fliplr])


def test_a_folder_offers_each_file_on_its_own_task(tmp_path):
    (folder := tmp_path / "programs").mkdir()
    (folder / "a.py").write_text("for a", encoding="utf-16")
    (everywhere := tmp_path / "all.py").write_text("for all")
    starts = Starts([folder, everywhere], ["a", "b"])
    assert [list(starts.of(task).values()) for task in "ab"] == [["for a", "for all"], ["for all"]]
    assert not starts.unused and Starts([folder], ["b"]).unused == [folder]
    with pytest.raises(arcfast.InputError, match="cannot be read"):
        Starts([tmp_path / "missing.py"])


def test_corrected_programs_go_back_in_and_are_part_of_the_runs_identity(tmp_path, out):
    tasks = command.write_tasks(tmp_path / "tasks.json", 2, rule)
    solve = ("solve", tasks, "--out", out, "--config", write_config(tmp_path / "c.toml", **QUICK))
    (folder := tmp_path / "programs").mkdir()
    (folder / "t0.py").write_text(RUNGS[2])
    (folder / "t1.py").write_text(source("grid[99]"))
    done = command.arcfast(*solve, "--start", folder)
    assert "t1.py failed on 5 of 5 inputs: IndexError" in done.stderr
    with RunView(out) as view:
        assert [task.marks for task in view.tasks()] == [[True], [False, False]]
    assert "2 of 2 tasks finished" in command.arcfast(*solve, "--start", folder).stderr
    (folder / "t1.py").write_text(RUNGS[2])
    assert "--start differ" in command.arcfast(*solve, "--start", folder, status=2).stderr


def test_the_search_finishes_a_start_that_does_only_the_hard_part():
    puzzle = make_puzzle(mirrored)
    result = arcfast.solve(puzzle, start=[RUNGS[2]], search={"effort": 0.3})
    assert answers_first(result, puzzle, mirrored) and result.best.parents == (0,)
    with arcfast.Sandbox() as box:
        [[outcome]] = box.run(result.programs[:1], puzzle.test_inputs[:1])
    assert np.array_equal(outcome.grid, result.attempts[0][0])
