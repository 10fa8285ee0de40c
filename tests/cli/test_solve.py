"""The whole command, as a process that signals and full disks can stop."""

import json
import math
import random
import resource
import signal
import time
from collections import Counter
from functools import partial

import psutil
import pytest
from arcfast.runs.view import RunView

from tests.support.command import arcfast, has_ended, noise, start, wait_until, write_tasks
from tests.support.model_server import Fault, ModelServer
from tests.support.runs import (
    QUICK,
    sometimes_right,
    valid_submission,
    views,
    write_config,
    wrong_program,
)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_solve_then_score_then_resume(tmp_path):
    source = write_tasks(tmp_path / "tasks.json", 3)
    first = arcfast("solve", source, "--limit", 2)
    [out] = (tmp_path / "arcfast-runs").iterdir()
    assert f"Solving 2 tasks in arcfast-runs/{out.name}" in first.stderr
    assert "2 of 3 tasks finished" in arcfast("solve", source).stderr
    assert json.loads(arcfast("score", out, source, "--json").stdout)["score"] == 1
    assert "def transform(grid" in (out / "programs/t2.py").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "missing.json: no such file"),
        (["tasks.json", "--price", "3"], "two numbers"),
        (["tasks.json", "--out", "tasks.json"], "cannot use tasks.json as a folder"),
    ],
)
def test_bad_input_exits_with_2_before_any_work(tmp_path, arguments, message):
    source = write_tasks(tmp_path / "tasks.json", 1)
    assert message in arcfast("solve", *arguments, status=2).stderr
    assert list(tmp_path.iterdir()) == [source]


def interrupt(process, number):
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(number)
    stderr = process.communicate(timeout=2)[1]
    assert process.returncode == 130 and "resumes" in stderr and "Traceback" not in stderr
    wait_until(lambda: all(map(has_ended, workers)), seconds=2)


def test_ctrl_c_during_native_search(tmp_path):
    source = write_tasks(tmp_path / "tasks.json", 2, noise)
    with start("solve", source, "--out", "out", "--strategy", "single", "--time", 999) as process:
        assert "Solving" in process.stderr.readline()
        time.sleep(0.5)
        interrupt(process, signal.SIGINT)
    valid_submission(tmp_path / "out", source)


@pytest.mark.parametrize("fault", [Fault("hang"), Fault(429, headers={"Retry-After": "50"})])
def test_sigterm_during_a_call_or_a_retry_keeps_the_best_so_far(tmp_path, fault):
    source = write_tasks(tmp_path / "tasks.json", 1)
    with ModelServer(lambda call: fault if call.number else wrong_program(call)) as server:
        config = write_config(tmp_path / "c.toml", strategy="single", **server.options())
        with start("solve", source, "--out", "out", "--config", config) as process:
            wait_until(lambda: len(server.calls) >= 2)
            time.sleep(0.1)  # for the refusal to arrive
            interrupt(process, signal.SIGTERM)
    assert len(server.calls) == 2
    assert "out[" in (tmp_path / "out/programs/t0.py").read_text()


def test_the_spend_cap_is_shown_and_explained(tmp_path):
    source = write_tasks(tmp_path / "tasks.json", 3)
    with ModelServer(wrong_program) as server:
        options = ["--model", "ollama:scripted", "--base-url", server.url(), "--price", "0,1000"]
        done = arcfast("solve", source, "--strategy", "single", "--max-cost", 1, *options, status=1)
    assert not server.calls and "Spend cap $1 " in done.stderr
    assert "3 of them never reached the model" in done.stderr and "needs --max-cost" in done.stderr


def test_unusable_replies_are_counted_in_words(tmp_path):
    source = write_tasks(tmp_path / "tasks.json", 1)
    with ModelServer(lambda call: "I cannot say.") as server:
        config = write_config(tmp_path / "c.toml", strategy="single", **server.options())
        done = arcfast("solve", source, "--config", config, "--max-calls", 1, status=1)
    assert "Unusable replies: 1 no code\n" in done.stderr and "(1 no code)" in done.stderr


def test_a_full_disk_gives_a_clear_error_and_a_resumable_run(tmp_path):
    source = write_tasks(tmp_path / "tasks.json", 40, noise)
    command = ["solve", source, "--config", write_config(tmp_path / "c.toml", **QUICK), "--out"]
    fill = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (300_000, 300_000))
    assert "cannot write out/run.db" in arcfast(*command, "out", status=1, preexec_fn=fill).stderr
    assert 0 < sum(bool(task.attempts) for task in views(tmp_path / "out").values()) < 40
    valid_submission(tmp_path / "out", source)
    arcfast(*command, "out")
    arcfast(*command, "roomy")
    assert valid_submission(tmp_path / "out", source) == valid_submission(
        tmp_path / "roomy", source
    )


def stored_requests(out):
    if not (out / "submission.json").exists():
        return Counter()
    with RunView(out) as view:
        names = [task.task.id for task in view.tasks()]
        return Counter(e.request for name in names for e in view.exchanges(name).values())


def answer_some(most, call):
    """However fast the machine, a run cannot reach its end before it is killed."""
    return sometimes_right(call) if call.number < most else Fault("hang")


def test_twenty_kills_change_nothing_and_no_stored_reply_is_requested_again(tmp_path):
    source, out = write_tasks(tmp_path / "tasks.json", 24), tmp_path / "out"
    moments = random.Random(5)
    with ModelServer(sometimes_right) as server:
        config = write_config(tmp_path / "c.toml", strategy="single", **server.options())
        command = ["solve", source, "--config", config, "--jobs", 2, "--out"]
        arcfast(*command, "calm")
        needed = Counter(call.prompt for call in server.calls)
        assert needed.total() > 20 * 5
        for kill in range(21):
            allowed, server.calls = needed - stored_requests(out), []
            server.script = partial(answer_some, 5 if kill < 20 else math.inf)
            with start(*command, out) as process:
                if kill < 20:
                    calls = moments.randrange(6)  # with none, it dies while starting up
                    wait_until(lambda: len(server.calls) >= calls)  # noqa: B023
                    time.sleep(moments.uniform(0, 0.02 if calls else 0.6))
                    process.kill()
                process.communicate()
            assert process.returncode == (-signal.SIGKILL if kill < 20 else 0)
            assert Counter(call.prompt for call in server.calls) <= allowed
            if (out / "submission.json").exists():
                valid_submission(out, source)
    assert stored_requests(out) == needed
    assert valid_submission(out, source) == valid_submission(tmp_path / "calm", source)
