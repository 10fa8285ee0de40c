"""The command on a closed terminal, a read-only folder, another system, and Kaggle's folders."""

import ctypes
import json
import os
import pty
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from arcfast import __version__
from arcfast.tasks import load_submission

from tests.support.command import ARCFAST, arcfast, make_task, noise, wait_until, write_json
from tests.support.staged import stage_every_verdict

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def test_the_version():
    assert arcfast("--version").stdout == f"arcfast {__version__}\n"


def heed_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup


def test_a_closed_terminal_ends_a_run_as_sigterm_does(tmp_path):
    easy = make_task(0)
    source = write_json(tmp_path / "t.json", {"a": easy, "b": make_task(1, noise)})
    command = ["solve", source, "--out", tmp_path, "--strategy", "single", "--time", "999"]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*ARCFAST, *command], stdout=theirs, stderr=theirs, preexec_fn=heed_hangups
    ) as process:
        try:
            os.close(theirs)
            wait_until((tmp_path / "programs/a.py").exists)
            os.close(ours)
            process.send_signal(signal.SIGHUP)
            assert process.wait(30) == 130
        finally:
            process.kill()
    assert load_submission(tmp_path)["a"][0][0].tolist() == easy["test"][0]["output"]
    assert "has not ended" not in (tmp_path / "report.html").read_text()


def obey_permissions():
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE)  # fails, harmlessly, if not root


@pytest.mark.skipif(sys.platform != "linux", reason="gives up a privilege of root's")
@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_read_only_run_is_named_as_such_and_can_be_reported_elsewhere(tmp_path, mode):
    run, elsewhere = stage_every_verdict(tmp_path / "run"), tmp_path / "report.html"
    with closing(sqlite3.connect(run / "run.db")) as connection:
        connection.execute(f"PRAGMA journal_mode = {mode}")
    run.chmod(0o555)
    error = arcfast("report", run, status=1, preexec_fn=obey_permissions).stderr
    assert "read-only" in error and "space" not in error
    done = arcfast("report", run, "--out", elsewhere, "--json", preexec_fn=obey_permissions)
    assert json.loads(done.stdout) == {"report": str(elsewhere)} and elsewhere.exists()


def test_without_fcntl_solve_says_why_and_a_run_can_still_be_read(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['fcntl'] = None")
    without = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}, "cwd": tmp_path}
    error = arcfast("solve", write_json(tmp_path / "t.json", make_task(0)), status=1, **without)
    assert re.fullmatch("error: this command needs Linux .* WSL\n", error.stderr)
    assert "t0  right" in arcfast("show", stage_every_verdict(tmp_path / "run"), **without).stdout


@pytest.mark.parametrize(
    ("competition", "dataset", "scored"),
    [("competitions/prize", "datasets/owner/wheels", ""), ("prize", "wheels", "1")],
)
def test_the_kaggle_recipe(tmp_path, competition, dataset, scored):
    page = (Path(__file__).parents[2] / "docs/clusters.md").read_text()
    recipe = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)[-1]
    inputs, task = tmp_path / "kaggle/input", make_task(0)
    for folder in (inputs / competition, inputs / dataset / "wheels", tmp_path / "kaggle/working"):
        folder.mkdir(parents=True)
    (inputs / dataset / "wheels/arcfast-1-cp311.whl").touch()
    hidden = task | {"test": [{"input": task["test"][0]["input"]}]}
    write_json(inputs / competition / "arc-agi_test_challenges.json", {"a": hidden})
    stand_ins = f"""set -eu
        pip() {{ test -f "$4"/arcfast-1-cp311.whl; }}
        arcfast() {{ echo "$@"; {" ".join(ARCFAST)} "$@" --deadline 30s; }}
    """
    script = stand_ins + re.sub("/(kaggle|tmp)/", rf"{tmp_path}/\1/", recipe)
    environment = os.environ | ({"KAGGLE_IS_COMPETITION_RERUN": scored} if scored else {})
    printed = subprocess.check_output(["bash", "-c", script], env=environment, text=True)
    assert ("11h" in printed) == bool(scored)
    submission = load_submission(tmp_path / "kaggle/working/submission.json")
    assert submission["a"][0][0].tolist() == task["test"][0]["output"]
