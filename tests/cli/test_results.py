"""Results out: export, --json and merge."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from arcfast import InputError, RunView
from arcfast.cli import app
from arcfast.report.terminal.show import show_records, show_text
from arcfast.runs.merge import merge
from arcfast.solver.result import Prediction
from typer.main import get_command

from tests.support.command import arcfast, make_task, write_json
from tests.support.staged import candidate, mirror_tasks, result, stage_run

TASK = mirror_tasks(1)[0]


def grid(colour):
    return np.full((1, 3), colour, np.uint8)


def ranked_run(folder, chances, source="search", task=TASK, others=()):
    """Its predictions are plain grids, of the colours in `chances`."""
    ranked = [Prediction(grid(c), chance, f"{source} {c}") for c, chance in chances.items()]
    solved = replace(result(task, [candidate(task, np.fliplr)]), predictions=[ranked])
    return str(stage_run(folder, [task, *others], [solved]))


def submission(path, *attempts):
    grids = [grid(one).tolist() if isinstance(one, int) else one for one in attempts]
    return str(write_json(path, {"t0": [{"attempt_1": grids[0], "attempt_2": grids[1]}]}))


def merged(*sources):
    return [attempt[0, 0] for attempt in merge(sources)["t0"][0]]


def test_every_command_takes_json():
    for command in get_command(app).commands.values():
        assert any("--json" in parameter.opts for parameter in command.params), command.name


def test_solve_show_and_export_agree_in_json(tmp_path):
    source, out = write_json(tmp_path / "a.json", make_task(0)), tmp_path / "out"
    summary = json.loads(arcfast("solve", source, "--out", out, "--json").stdout)
    assert (summary["score"], summary["verdicts"], summary["unfinished"]) == (1, {"right": 1}, 0)
    assert Path(summary["submission"]).exists()
    exported = json.loads(arcfast("export", out).stdout)
    assert exported == summary["result"] == json.loads(arcfast("show", out, "--json").stdout)
    with RunView(str(out)) as run:
        verdict = {"verdict": "right", "right": True, "marks": [True]}
        assert exported == run.result("a").to_dict() | verdict
    assert list(show_records(str(source), None)) == [{"id": "a"} | make_task(0)]


def test_export_and_show_give_the_ranking(tmp_path):
    unknown, waiting = replace(TASK, answers=(None,)), mirror_tasks(2)[1]
    run = ranked_run(tmp_path, {1: 0.5, 2: 0.25, 3: 0.125}, task=unknown, others=[waiting])
    first, second = map(json.loads, arcfast("export", run, "--top", 1).stdout.splitlines())
    assert first["predictions"] == [[{"grid": [[1] * 3], "probability": 0.5, "source": "search 1"}]]
    assert first["attempts"][0]["attempt_2"] == [[2] * 3] and "verdict" not in first
    assert (second["verdict"], second["predictions"]) == ("no result", [])
    text = show_text(run, "t0", digits=False)
    assert "rank 3 1x3" in text and all(f"{n}% likely" in text for n in (50.0, 25.0, 12.5))


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({1: 0.02, 2: 0.01}, [7, 8]),
        ({1: 0.5, 2: 0.45}, [7, 1]),
        ({1: 0.97, 2: 0.01}, [1, 7]),
        ({1: 0.3, 8: 0.25}, [7, 8]),
        ({7: 0.97, 2: 0.01}, [7, 8]),
    ],
    ids=["guesses", "fits", "sure", "agreement", "the same answer"],
)
def test_another_solvers_first_attempt_yields_only_to_strong_evidence(tmp_path, chances, expected):
    run, theirs = ranked_run(tmp_path / "run", chances), submission(tmp_path / "s.json", 7, 8)
    assert merged(run, theirs) == merged(theirs, run) == expected


def test_agreement_counts_but_a_repeated_program_does_not(tmp_path):
    a, b, c = (
        submission(tmp_path / f"{n}.json", *p) for n, p in enumerate([(1, 4), (2, 5), (3, 2)])
    )
    assert merged(a, b, c) == [2, 1]
    sources = {"x": "search", "y": "search", "z": "model"}
    x, y, z = (ranked_run(tmp_path / n, {6: 0.6, 9: 0.0}, made) for n, made in sources.items())
    assert (merged(a, x, y), merged(a, x, z)) == ([1, 6], [6, 1])


@pytest.mark.parametrize("nothing", [[], [[0, 0], [0, 0]]], ids=["empty", "Kaggle's sample"])
def test_an_attempt_that_stands_for_none_gives_way(tmp_path, nothing):
    run = ranked_run(tmp_path / "run", {1: 0.02, 2: 0.01})
    assert merged(submission(tmp_path / "s.json", nothing, nothing), run) == [1, 2]


def test_a_run_of_format_1_merges_and_other_grids_are_refused(tmp_path):
    old = str(shutil.copytree(Path(__file__).parents[1] / "runs/stored/format-1", tmp_path / "old"))
    attempts = merge([submission(tmp_path / "s.json", 7, 8), old])["t0"][0]
    assert make_task(0)["test"][0]["output"] in [attempt.tolist() for attempt in attempts]
    other = replace(TASK, puzzle=replace(mirror_tasks(2)[1].puzzle, id="t0"))
    with pytest.raises(InputError, match="'t0' has other grids"):
        merge([old, ranked_run(tmp_path / "new", {1: 0.5, 2: 0.1}, task=other)])


def test_the_command_writes_every_task_and_overwrites_no_source(tmp_path):
    run = ranked_run(tmp_path / "run", {1: 0.5, 2: 0.1}, others=mirror_tasks(2)[1:])
    theirs = write_json(tmp_path / "s.json", {"x": [{"attempt_1": [[5]], "attempt_2": [[5]]}]})
    done = arcfast("merge", run, theirs, "--out", tmp_path / "new" / "m.json", "--json")
    assert json.loads(done.stdout)["task_count"] == 3
    written = json.loads((tmp_path / "new" / "m.json").read_text())
    assert written["x"] == [{"attempt_1": [[5]], "attempt_2": [[0]]}] and len(written["t1"]) == 1
    for taken in (theirs, Path(run, "submission.json")):
        assert "another --out" in arcfast("merge", run, theirs, "--out", taken, status=2).stderr


def test_a_run_gives_the_result_of_an_id_a_task_or_a_dict(tmp_path):
    unnamed = {key: TASK.to_dict()[key] for key in ("train", "test")}
    with RunView(ranked_run(tmp_path / "run", {1: 0.5, 2: 0.0001})) as view:
        for given in ("t0", TASK, TASK.puzzle, TASK.to_dict(), unnamed):
            assert view.result(given).task_id == "t0"
        with pytest.raises(InputError, match="has no task"):
            view.result(make_task(99))
    assert "<0.1% likely" in arcfast("show", tmp_path / "run", "t0").stdout
