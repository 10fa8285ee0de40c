"""Every run leaves a report, however it ends."""

import json
import re
import signal
import zlib
from base64 import b64decode

import pytest

from tests.support.command import arcfast, make_task, start, wait_until, write_json, write_tasks
from tests.support.model_server import Fault, ModelServer


def reported(folder):
    """Each task's verdict in the folder's report."""
    data = re.search(r'id="overview">([^<]+)', (folder / "report.html").read_text())[1]
    return [task["verdict"] for task in json.loads(zlib.decompress(b64decode(data)))["tasks"]]


def test_one_task_is_drawn_and_the_files_are_named(tmp_path):
    source, out = write_json(tmp_path / "one.json", make_task(0)), tmp_path / "out"
    text = arcfast("solve", source, "--out", out).stdout
    assert re.search(r"attempt 1 4x5.*\n +right", text)
    assert "def transform" in text
    assert "score       100.00%: 1 of 1 task right" in text
    assert text.endswith(f"report      {out / 'report.html'}\n")
    assert "\x1b" not in text
    assert reported(out) == ["right"]
    assert "has no task 'two'" in arcfast("report", out, "--full", "two", status=2).stderr


def test_several_tasks_get_a_short_summary(tmp_path):
    source = write_tasks(tmp_path / "tasks.json", 3)
    lines = arcfast("solve", source, "--out", tmp_path / "out").stdout.splitlines()
    labels = ["score", "tasks", "time", "submission", "programs", "report"]
    assert [line.split()[0] for line in lines] == labels


@pytest.mark.parametrize("ending", ["interrupt", "rejected key"])
def test_a_run_that_is_cut_off_leaves_a_report(tmp_path, ending):
    source, out = write_tasks(tmp_path / "tasks.json", 2), tmp_path / "out"
    with ModelServer(lambda _: Fault("hang" if ending == "interrupt" else 401)) as server:
        model = ["--model", "ollama:scripted", "--base-url", server.url()]
        with start("solve", source, "--out", out, "--strategy", "sample", *model) as process:
            try:
                if ending == "interrupt":
                    wait_until(lambda: server.calls)
                    assert "has not ended" in (out / "report.html").read_text()
                    assert arcfast("report", out).stdout == f"{out / 'report.html'}\n"
                    assert reported(out) == ["no result"] * 2
                    (out / "report.html").unlink()
                    process.send_signal(signal.SIGINT)
                assert process.wait(60) != 0
            finally:
                process.kill()
    assert len(reported(out)) == 2
