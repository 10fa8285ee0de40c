import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from arcfast.runs.workers.crash import WorkerCrashed
from arcfast.runs.workers.jobs import solve_natively

from tests.support.command import has_ended, wait_until
from tests.support.runs import QUICK, solve_all


class CrashingOn:
    """Real workers, one of which dies on the given task."""

    def __init__(self, workers, task_id):
        self.workers, self.task_id, self.slots = workers, task_id, workers.slots

    def submit(self, job, puzzle, *arguments):
        assert job is solve_natively
        if puzzle.id == self.task_id:
            return self.workers.submit(signal.raise_signal, signal.SIGKILL)
        return self.workers.submit(job, puzzle, *arguments)


def test_a_crash_or_an_error_costs_only_its_own_job(workers):
    slow = workers.submit(time.sleep, 0.2)
    with pytest.raises(WorkerCrashed, match="exit status 3"):
        workers.submit(os._exit, 3).result()
    with pytest.raises(ValueError, match="invalid literal"):
        workers.submit(int, "x").result()
    assert slow.result() is None


def test_a_task_that_crashes_its_worker_is_reported_and_retried_on_resume(
    workers, source, out, caplog
):
    first = solve_all(CrashingOn(workers, "t1"), source, out, **QUICK)
    assert "task 't1' failed: its worker crashed (Killed" in caplog.text
    assert first.run.tally.finished == {"t0", "t2", "t3"} and "crashed" in first.tasks["t1"].error
    second = solve_all(workers, source, out, **QUICK)
    assert [puzzle.id for puzzle in second.run.waiting] == ["t1"]
    assert second.tasks["t1"].error is None and not second.run.tally.unfinished


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker finishes its job first")
def test_a_worker_deep_in_native_code_dies_with_its_parent():
    script = """
import os
from arcfast.runs.workers.pool import Pool
pool = Pool(1)
print(pool.submit(os.getpid).result(), flush=True)
pool.submit(exec, "import ctypes; ctypes.PyDLL(None).sleep(100)").result()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.2)
        parent.kill()
    wait_until(lambda: has_ended(worker), seconds=5)
