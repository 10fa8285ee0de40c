import json
import multiprocessing
import signal

import numpy as np
import pytest
from arcfast import Sandbox, evaluate, kernels, load_tasks
from arcfast.report.profiling import trace
from arcfast.report.profiling.profile import profiling
from arcfast.tasks import Task
from arcfast.timing import record, span

from tests.support.command import arcfast, make_task, start, write_json
from tests.support.programs import ENDLESS, IDENTITY, program, reward

MIRROR = program('"""Miroir, côté gauche."""\nreturn np.fliplr(grid)')


@pytest.fixture
def folder(tmp_path):
    tasks = {"lr": make_task(0, tests=2), "ud": make_task(1, np.flipud)}
    write_json(tmp_path / "tasks.json", tasks)
    (tmp_path / "mirror.py").write_text(MIRROR)
    return tmp_path


def run_eval(folder, *arguments, **options):
    return arcfast("eval", *arguments, "--tasks", "tasks.json", cwd=folder, **options)


def test_fitting_the_examples_and_being_right_are_told_apart():
    honest, tricky, secret = make_task(0), make_task(0, tests=2), make_task(0)
    tricky["test"][1]["output"][0][0] ^= 1
    del secret["test"][0]["output"]
    tasks = [Task.from_dict(task, str(n)) for n, task in enumerate((honest, tricky, secret))]
    partial = program(f"assert grid.tolist() != {honest['train'][1]['input']}\nreturn grid")
    got = list(evaluate([MIRROR, partial], tasks))

    assert [item[:4] for item in got] == [
        (0, "0", True, True),
        (0, "1", True, False),
        (0, "2", True, None),
        (1, "0", False, False),
        (1, "1", False, False),
        (1, "2", False, None),
    ]
    assert (got[0].fitness, got[0].error) == (1, None)
    first, _, third = (kernels.fitness(*example) for example in tasks[0].examples)
    assert got[3].fitness == pytest.approx((first + third) / 3)
    assert got[3].error.startswith("example 2: AssertionError (line 2: ")


HALVES = {
    "train": [
        {"input": [[1, 1, 0, 0]], "output": [[2, 2, 0, 0]]},
        {"input": [[1, 0], [0, 0]], "output": [[2, 0], [0, 0]]},
    ],
    "test": [{"input": [[1]], "output": [[2]]}, {"input": [[0]]}],
}


@pytest.mark.parametrize(
    ("body", "accuracies", "reward"),
    [
        ("return grid * 2", [1, 1], 1),
        ("return grid", [0.5, 0.75], 0),
        ("return grid * 0 + 3", [0, 0], 0),
        ("grid[0, 0] = 2\nreturn grid", [0.75, 1], 2 / 3),
        ("return grid[:1] * 2", [1, 0], 0),
        ("return 1 / 0", [0, 0], 0),
    ],
)
def test_each_example_has_its_accuracy_and_only_beating_a_copy_is_rewarded(
    body, accuracies, reward
):
    [result] = evaluate(program(body), HALVES)
    assert [(each.accuracy, each.right) for each in result.examples] == [
        (accuracy, accuracy == 1) for accuracy in accuracies
    ]
    assert (result.accuracy, result.reward) == pytest.approx((np.mean(accuracies), reward))
    assert [each.right for each in result.tests] == [result.right, None]
    assert (result.examples[0].grid is None) == (result.examples[0].error is not None)


def test_copying_earns_nothing_on_real_tasks_unless_it_is_the_rule():
    results = list(evaluate(IDENTITY, load_tasks("arc1/train")[:100]))
    assert {result.reward for result in results} == {0}
    assert max(result.accuracy for result in results) > 0.9
    assert next(evaluate(IDENTITY, make_task(0, lambda grid: grid))).reward == 1


def test_tasks_may_be_names_paths_or_dicts(folder):
    path = folder / "tasks.json"
    for tasks in (path, str(path), [f"{path}:lr", f"{path}:ud"], json.loads(path.read_text())):
        assert [(r.task, r.fits) for r in evaluate(MIRROR, tasks)] == [("lr", True), ("ud", False)]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_rewards_come_from_the_workers_of_a_loader(method):
    sources = [program("return grid * 2"), IDENTITY] * 4
    with Sandbox(workers=1) as box:
        jobs = [(source, HALVES, sandbox) for sandbox in (None, box) for source in sources]
        wanted = [reward(*job) for job in jobs]  # so a fork inherits running sandboxes
        with multiprocessing.get_context(method).Pool(2) as loader:
            assert loader.starmap(reward, jobs) == wanted == [1, 0] * 8
        assert [reward(*job) for job in jobs] == wanted


def test_show_draws_what_failed_and_gives_what_was_printed(folder):
    write_json(folder / "tasks.json", {"halves": HALVES})
    body = "print('size', grid.size, '\\x1b[2J')\nwhile not grid.any(): pass\ngrid[0, 0] = 2"
    (folder / "near.py").write_text(program(f"{body}\nreturn grid", "print('loaded')"))
    options = ("near.py", "--show", "--timeout", 0.5)
    shown = run_eval(folder, *options).stdout
    assert "halves, example 1 printed:\n  loaded\n  size 4 \\x1b[2J\n" in shown
    drawn = shown.partition("halves, example 1: wrong\n")[2].splitlines()[0]
    assert drawn.replace(" ", "") == "1100" + "2200" + "21*00"
    assert "example 2: " not in shown
    assert "test 2 printed:\n  size 1 \\x1b[2J\nhalves, test 2: timeout" in shown

    record = json.loads(run_eval(folder, *options, "--json").stdout)
    assert record["examples"][0] == {
        "right": False,
        "accuracy": 0.75,
        "error": None,
        "grid": [[2, 1, 0, 0]],
        "printed": "loaded\nsize 4 \x1b[2J\n",
    }


def test_a_bad_task_is_named_and_the_rest_are_scored(folder):
    bad = {"train": [{"input": [[1], [2, 3]], "output": [[1]]}], "test": [{"input": [[1]]}]}
    write_json(folder / "tasks.json", {"lr": make_task(0), "ragged": bad})
    done = run_eval(folder, "mirror.py", "--json", status=2)
    assert json.loads(done.stdout)["right"]
    assert "ragged" in done.stderr


def test_files_as_people_save_them_give_one_result(folder):
    main = "\nif __name__ == '__main__':\n    raise SystemExit(input())\n"
    saved = {
        "bom.py": MIRROR.encode("utf-8-sig"),
        "utf16.py": MIRROR.encode("utf-16"),
        "legacy.py": MIRROR.encode("cp1252"),
        "windows/CRLF.PY": MIRROR.replace("\n", "\r\n").encode(),
        "old mac.py": MIRROR.replace("\n", "\r").encode(),
        "script.py": f"#!/usr/bin/python\n# coding: utf-8\n{MIRROR}{main}".encode(),
        "tabs.py": MIRROR.replace("    ", "\t").rstrip().encode(),
    }
    stray = ["._bom.py", ".ipynb_checkpoints/a.py", "__init__.py", "__MACOSX/a.py", "notes.txt"]
    for name, data in (saved | dict.fromkeys(stray, b"\0")).items():
        path = folder / "saved" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    lines = run_eval(folder, "saved", "saved/bom.py", "--json").stdout.splitlines()
    got = [(r["program"], r["task"], r["right"], r["error"]) for r in map(json.loads, lines)]
    names = sorted(f"saved/{name}" for name in saved)
    assert got == [(name, task, task == "lr", None) for name in names for task in ("lr", "ud")]


def test_the_table_has_a_row_for_each_program_and_keeps_text_as_text(folder):
    (folder / "bad.py").write_text(program("raise ValueError('\\x1b[2J\\nline')"))
    _, good, bad, total = run_eval(folder, "mirror.py", "bad.py").stdout.splitlines()
    assert good.split()[:4] == ["mirror.py", "1", "1", "0"]
    assert good.endswith("fits lr")
    assert bad.split()[:5] == ["bad.py", "0", "0", "2", "0.000"]
    assert r"lr, example 1: ValueError: \x1b[2J\nline (line 2" in bad
    assert total == "2 programs on 2 tasks: 1 fit, 1 right, 2 with errors"


def test_an_ascii_terminal_gets_every_row(folder):
    (folder / "bad.py").write_text(program("raise ValueError('côté')"))
    done = run_eval(folder, "bad.py", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.count(r"ValueError: c\xf4t\xe9") == 2


def test_one_program_has_a_row_for_each_task(folder):
    rows = run_eval(folder, "mirror.py").stdout.splitlines()[1:3]
    assert [row.split()[:3] for row in rows] == [["lr", "1", "1"], ["ud", "0", "0"]]


def test_results_appear_while_a_later_program_runs_and_an_interrupt_ends_it(folder):
    (folder / "endless.py").write_text(ENDLESS)
    options = ("--tasks", "tasks.json", "--json", "--jobs", 1, "--timeout", 600, "--profile")
    with start("eval", "mirror.py", "endless.py", *options, cwd=folder) as command:
        try:
            assert json.loads(command.stdout.readline())["right"]
        finally:
            command.send_signal(signal.SIGINT)
        assert command.wait(20) == 130
    assert json.loads((folder / "arcfast-trace.json").read_text())["traceEvents"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("absent.py", "absent.py cannot be read"),
        ("empty", "empty holds no .py file"),
        ("tasks.json", "is not a program"),
        ("huge.py", "limit of 1 MiB"),
    ],
)
def test_bad_paths_are_refused_before_any_work(folder, name, words):
    (folder / "empty").mkdir()
    (folder / "huge.py").write_text("#" * 2**21)
    done = run_eval(folder, "mirror.py", name, status=2)
    assert words in done.stderr
    assert not done.stdout


def spans_in(path):
    return [event for event in json.loads(path.read_text())["traceEvents"] if event["ph"] == "X"]


def test_a_profile_names_the_slowest_program(folder):
    (folder / "slow.py").write_text(program("time.sleep(0.05)\nreturn grid", "import time"))
    done = run_eval(folder, "mirror.py", "slow.py", "--json", "--profile", "--trace", "t.json")
    assert len(list(map(json.loads, done.stdout.splitlines()))) == 4
    assert "in 2 evaluations  slow.py" in done.stderr.partition("Slowest")[2].splitlines()[1]
    events = spans_in(folder / "t.json")
    assert {event["cat"] for event in events} == {"sandbox", "program", "fitness"}
    assert sum(event["dur"] for event in events if event["name"] == "slow.py") >= 9 * 50_000


def test_a_profile_of_solve_holds_the_workers_spans(folder):
    options = ("--strategy", "swarm", "--out", "run", "--profile")
    done = arcfast("solve", "tasks.json:lr", *options, cwd=folder)
    events = spans_in(folder / "run/trace.json")
    assert {"search", "fitness", "store"} <= {event["cat"] for event in events}
    assert len({event["pid"] for event in events}) == 2
    assert "run/trace.json" in done.stderr


def test_a_profile_counts_nested_time_once(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(trace, "MOST_EVENTS", 50)
    with profiling(tmp_path / "t.json", keep=tmp_path / "slowest"), span("sandbox"):
        for seconds in range(101):
            record("program", f"{IDENTITY}# {seconds}", 0, seconds)
    summary = capsys.readouterr().err
    rows = {line[:16].strip(): line[16:].split() for line in summary.splitlines()}
    assert " ".join(rows["program"]) == "5050 s 100.0% 101 50 s 90 s 99 s 100 s"
    assert rows["sandbox overhead"][0] == "0"
    kept = sorted(int(path.read_text().split()[-1]) for path in (tmp_path / "slowest").iterdir())
    assert kept == [96, 97, 98, 99, 100]
    assert len(spans_in(tmp_path / "t.json")) == 50
    assert "the first 50 spans" in summary
