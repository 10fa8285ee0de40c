import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from arcfast import InputError
from arcfast.runs.workers import cluster
from arcfast.runs.workers.executors import open_workers
from distributed import LocalCluster

from tests.support.command import noise, wait_until, write_tasks
from tests.support.model_server import ModelServer
from tests.support.runs import QUICK, solve_all, sometimes_right, valid_submission

NO_DASHBOARD = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


@contextmanager
def dask_worker(address, name):
    options = (
        "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0"
    )
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--name", name]
    with subprocess.Popen(
        [*command, *options.split(), "--nthreads=1"], stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def dask():
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=NO_DASHBOARD) as running:
        yield running


def test_a_cluster_gives_the_local_submission_though_a_worker_is_killed(dask, workers, source, out):
    address, states = dask.scheduler_address, dask.scheduler.workers
    native = {"strategy": "single", "native": {"evaluations": 5_000}}
    write_tasks(source, 12, noise)
    with (
        dask_worker(address, "victim") as victim,
        dask_worker(address, "survivor"),
        open_workers(cluster=address) as remote,
        ModelServer(sometimes_right) as server,
    ):
        wait_until(lambda: len(states) == 2)
        [state] = [state for state in states.values() if state.name == "victim"]

        def kill_midway():
            if len(list(out.glob("native/programs/*"))) >= 3 and state.processing:
                victim.kill()

        there = solve_all(remote, source, out / "native", watch=kill_midway, **native)
        assert victim.poll() == -9 and not there.run.tally.unfinished
        assert there.submission == solve_all(workers, source, out / "here", **native).submission

        options = {"strategy": "single", "max_calls": 2, **server.options()}
        there = solve_all(remote, write_tasks(source, 2), out / "model", **options)
        assert there.submission == solve_all(workers, source, out / "too", **options).submission
        assert all(task.programs for task in there.tasks.values())


def test_losing_the_scheduler_fails_the_jobs_that_wait(dask):
    address = dask.scheduler_address
    with open_workers(cluster=address) as remote:
        assert remote.slots == 0
        job = remote.submit(int, "1")
        wait_until(lambda: dask.scheduler.tasks)
        dask.close()
        with pytest.raises(cluster.ClusterLost, match="lost the Dask scheduler"):
            job.result(timeout=30)


def test_an_absent_scheduler_is_named(source, out, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        with (
            open_workers(cluster=address) as remote,
            pytest.raises(cluster.ClusterLost, match=address),
        ):
            solve_all(remote, source, out, **QUICK)
    valid_submission(out, source)


@pytest.mark.parametrize("address", ["foo://127.0.0.1:1", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_bad_input(source, out, address):
    with open_workers(cluster=address) as remote, pytest.raises(InputError, match="not an address"):
        solve_all(remote, source, out, **QUICK)
