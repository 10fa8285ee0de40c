import json
from dataclasses import replace

import numpy as np
import pytest
from arcfast.errors import InputError
from arcfast.report.comparison.compare import compare_runs, paired_interval
from arcfast.report.comparison.table import comparison_text

from tests.support.command import arcfast, write_json
from tests.support.staged import candidate, mirror_tasks, result, stage_run

TASKS = mirror_tasks(6)


def run(folder, right, tasks=TASKS, **settings):
    rules = [np.fliplr if index in right else np.flipud for index in range(len(tasks))]
    results = [result(t, [candidate(t, rule)]) for t, rule in zip(tasks, rules, strict=True)]
    return stage_run(folder, tasks, results, **settings)


def test_only_tasks_with_the_same_id_and_grids_count(tmp_path):
    changed = replace(TASKS[4], puzzle=replace(TASKS[5].puzzle, id="t4"))
    a = run(tmp_path / "a", {0, 1, 4, 5})
    b = run(tmp_path / "b", {1, 2, 3}, [*TASKS[:4], changed], strategy="swarm")
    found = json.loads(arcfast("compare", a, b, "--json").stdout)
    assert (found["shared_tasks"], found["other_tasks"]) == (4, 2)
    first, second = found["sides"]
    assert (first["score"], second["score"], first["difference"]) == (0.5, 0.75, None)
    gain = second["difference"]
    assert (gain["score"], gain["won"], gain["lost"]) == (0.25, ["t2", "t3"], ["t0"])
    assert gain["low"] < 0 < 0.25 < gain["high"]
    assert (second["totals"]["cpu_seconds"], second["totals"]["evaluations"]) == (8, 40)


def test_seeds_are_pooled_on_request(tmp_path):
    folders = [
        run(tmp_path / f"{strategy}{seed}", right, strategy=strategy, seed=seed)
        for strategy, seed, right in [
            ("sample", 0, {0}),
            ("swarm", 0, {0, 1, 2}),
            ("sample", 1, {0, 5}),
            ("swarm", 1, {0, 1, 3}),
        ]
    ]
    assert len(compare_runs(folders).sides) == 4
    pooled = compare_runs(folders, pool_seeds=True)
    sample, swarm = pooled.sides
    assert (sample.score, swarm.score, sample.totals["right"]) == (0.25, 0.5, 1.5)
    rows = [line.split() for line in comparison_text(pooled, with_ids=True).splitlines()]
    assert ["difference", "+25.00"] in rows
    assert ["[2]", "won:", "t1", "t2", "t3"] in rows


def test_answers_that_one_run_knows_mark_all(tmp_path):
    blind = [replace(task, answers=(None,)) for task in TASKS]
    a, b = run(tmp_path / "a", {0, 1, 2}, blind), run(tmp_path / "b", set())
    assert [side.score for side in compare_runs([a, b]).sides] == [0.5, 0]
    text = comparison_text(compare_runs([a, a]), with_ids=False)
    assert "score" not in text
    assert "tasks that fit" in text


def test_a_task_without_a_result_scores_zero_and_is_counted(tmp_path):
    sides = compare_runs([run(tmp_path / "a", {0}), stage_run(tmp_path / "b", TASKS, [])]).sides
    assert (sides[1].score, sides[1].totals["unfinished"]) == (0, 6)


def test_bad_arguments_are_named(tmp_path):
    a, b = run(tmp_path / "a", {0}, TASKS[:1]), run(tmp_path / "b", {0}, TASKS[1:])
    with pytest.raises(InputError, match="no task is in all of"):
        compare_runs([a, b])
    with pytest.raises(InputError, match="has neither a submission"):
        compare_runs([a, tmp_path])
    assert "at least two" in arcfast("compare", a, status=2).stderr


@pytest.mark.parametrize(("win", "loss"), [(0.01, 0), (0.03, 0.01), (0.1, 0.1), (0.4, 0.05)])
def test_the_interval_covers_the_true_difference(win, loss):
    draws = np.random.default_rng(0).choice([1, -1, 0], (1000, 100), p=[win, loss, 1 - win - loss])
    low, high = np.transpose([paired_interval(row) for row in draws.tolist()])
    assert np.mean((low <= win - loss) & (win - loss <= high)) > 0.93
    assert np.mean(high - low) < 4 * np.sqrt((win + loss + 0.01) / 100)


def test_another_solvers_submission_stands_beside_a_run(tmp_path):
    attempts = {t.id: [{"attempt_1": [], "attempt_2": t.answers[0].tolist()}] for t in TASKS[:3]}
    theirs, ours = write_json(tmp_path / "theirs.json", attempts), run(tmp_path / "a", {0, 5})
    comparison = compare_runs([ours, theirs])
    gain = comparison.sides[1].difference
    assert (comparison.sides[1].score, gain.won, gain.lost) == (0.5, ["t1", "t2"], ["t5"])
    assert "50.00%" in comparison_text(comparison, with_ids=False)

    truth = write_json(tmp_path / "truth.json", [task.to_dict() for task in TASKS])
    both = ["compare", ours / "submission.json", theirs, "--json"]
    assert "--truth" in arcfast(*both, status=2).stderr
    sides = json.loads(arcfast(*both, "--truth", truth).stdout)["sides"]
    assert [side["score"] for side in sides] == [2 / 6, 3 / 6]
