"""Batches, threads, interrupts, and the end of the workers."""

import itertools
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from arcfast import InputError, Sandbox, _core
from arcfast.sandbox import SandboxError
from arcfast.sandbox.caller import worker_set

from tests.support.command import has_ended, wait_until
from tests.support.programs import ENDLESS, GRID, IDENTITY, program, result_of, results

LANES = ("", "import os", "import scipy.ndimage")


def marker(number, top=""):
    return program(f"return [[{number // 10 % 10}, {number % 10}, *grid[0]]]", top)


@pytest.mark.parametrize(("programs", "tasks"), [(1, 300), (100, 3), (7, 70), (3, 0), (0, 3)])
def test_a_stream_keeps_its_order_across_lanes_and_batches(sandbox, programs, tasks):
    sources = [marker(n, LANES[n % 3] if n < 20 else "") for n in range(programs)]
    inputs = [[[[t // 100, t // 10 % 10, t % 10, g]] for g in range(t % 4)] for t in range(tasks)]
    expected = [
        [[[n // 10, n % 10, *grid[0]]] for grid in grids]
        for n in range(programs)
        for grids in inputs
    ]
    assert list(map(results, sandbox.stream(iter(sources), inputs))) == expected


def test_more_results_than_a_pipe_holds(sandbox):
    grids = np.random.default_rng(0).integers(10, size=(500, 30, 30))
    assert np.array_equal([outcome.grid for outcome in sandbox.run([IDENTITY], grids)[0]], grids)


def test_a_stream_reads_its_sources_as_it_goes_and_can_be_left(sandbox):
    numbers = itertools.count()
    stream = sandbox.stream(map(marker, numbers), [[[[0]]]])
    assert results(next(stream)) == [[[0, 0, 0]]]
    stream.close()
    assert next(numbers) < 5000
    assert result_of(sandbox, IDENTITY) == GRID.tolist()


def test_threads_get_their_own_results():
    def run(number):
        return list(map(results, sandbox.run([marker(number, top) for top in LANES[:2]], [[[5]]])))

    with Sandbox(workers=2) as sandbox, ThreadPoolExecutor(8) as threads:
        got = list(threads.map(run, range(40)))
        assert got == [[[[[n // 10, n % 10, 5]]]] * 2 for n in range(40)]


def test_an_interrupt_stops_the_program_and_leaves_the_sandbox_usable(new_processes):
    with Sandbox(timeout=600, workers=1) as sandbox:
        sandbox.run([IDENTITY], [GRID])
        main = threading.main_thread().ident
        threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT)).start()
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            sandbox.run([ENDLESS] * 500, [GRID])
        signal.signal(signal.SIGINT, previous)
        assert result_of(sandbox, IDENTITY) == GRID.tolist()
    assert new_processes() == []


def test_closing_ends_the_calls_of_other_threads(new_processes):
    with ThreadPoolExecutor(1) as thread:
        with Sandbox(timeout=600, workers=1) as sandbox:
            call = thread.submit(sandbox.run, [ENDLESS], [GRID])
            wait_until(lambda: len(new_processes()) == 2)
        with pytest.raises(SandboxError, match="closed"):
            call.result()
    with pytest.raises(SandboxError, match="closed"):
        sandbox.run([IDENTITY], [GRID])
    assert new_processes() == []


def test_a_forgotten_sandbox_ends_its_workers(new_processes):
    assert result_of(Sandbox(workers=1), IDENTITY) == GRID.tolist()
    wait_until(lambda: not new_processes())


def test_a_killed_worker_or_fork_server_is_replaced(new_processes):
    with Sandbox(workers=1) as sandbox:
        sandbox.run([IDENTITY], [GRID])
        for victim in (1, 0):
            processes = new_processes()
            processes[victim].kill()
            wait_until(lambda worker=processes[1]: has_ended(worker))
            assert result_of(sandbox, IDENTITY) == GRID.tolist()


def test_a_worker_that_has_used_up_its_cpu_time_costs_no_result(monkeypatch):
    monkeypatch.setattr(worker_set, "_SPARE_CPU_SECONDS", -9)  # leaving 1 s
    busy = program(
        "end = time.process_time() + 0.4\nwhile time.process_time() < end: pass\nreturn grid",
        "import time",
    )
    with Sandbox(timeout=10, workers=1) as sandbox:
        assert results(sandbox.run([busy], [GRID] * 3)[0]) == [GRID.tolist()] * 3


@pytest.mark.parametrize("forked", [False, True], ids=["alone", "with a fork holding its sockets"])
def test_no_worker_outlives_a_killed_caller(forked):
    script = f"""
import os, arcfast
sandbox = arcfast.Sandbox(timeout=600, workers=1)
sandbox.run([{IDENTITY!r}], [[[0]]])
fork = os.fork() if {forked} else -1
if fork == 0:
    os.read(0, 1), os._exit(0)
print(fork, flush=True)
sandbox.run([{ENDLESS!r}], [[[0]]])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as caller:
        try:
            fork = int(caller.stdout.readline())
            family = psutil.Process(caller.pid).children(recursive=True)
            server, worker = (member for member in family if member.pid != fork)
            wait_until(lambda: worker.status() == psutil.STATUS_RUNNING)
        finally:
            caller.kill()
        wait_until(lambda: has_ended(server) and has_ended(worker))


def test_where_it_cannot_confine_it_refuses_and_says_why(monkeypatch):
    monkeypatch.setattr(_core, "confinement_obstacle", lambda: "no seccomp here")
    with pytest.raises(SandboxError, match="cannot run here: no seccomp here"):
        Sandbox()


def test_a_fork_server_that_cannot_start_says_why(monkeypatch, tmp_path):
    (tmp_path / "statistics.py").write_text("raise ImportError('broken on purpose')")
    monkeypatch.syspath_prepend(tmp_path)
    with Sandbox(workers=1) as sandbox, pytest.raises(SandboxError, match="broken on purpose"):
        sandbox.run([IDENTITY], [GRID])


@pytest.mark.parametrize(
    "setting", [{"timeout": 0}, {"timeout": float("nan")}, {"workers": 0}, {"memory": 2048}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Sandbox(**setting)


@pytest.mark.parametrize("sources", [IDENTITY, [b"x = 1"]])
def test_sources_must_be_a_list_of_strings(sandbox, sources):
    with pytest.raises(TypeError, match="string"):
        sandbox.run(sources, [GRID])
