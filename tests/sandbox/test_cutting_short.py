"""The caller's time bounds a whole run, and is told apart from a program's own timeout."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from arcfast import Sandbox

from tests.support.command import wait_until
from tests.support.programs import ENDLESS, GRID, IDENTITY, program, result_of


@pytest.fixture
def patient_box():
    with Sandbox(timeout=3600, workers=1) as sandbox:
        yield sandbox


@pytest.mark.parametrize("fresh", [False, True])
def test_a_run_ends_with_its_time_and_keeps_what_was_done(patient_box, fresh):
    patient_box.run([IDENTITY], [GRID])
    hangs = program("while grid[0, 0]: pass\nreturn grid")
    rows = patient_box.run([hangs, *[ENDLESS] * 300], [[[0]], [[1]]], seconds=0.5, fresh=fresh)
    done, *rest = (outcome for row in rows for outcome in row)
    assert (done.grid.tolist(), done.cut_short) == ([[0]], False)
    assert [(o.cut_short, o.timed_out, o.grid) for o in rest] == [(True, False, None)] * 601
    assert result_of(patient_box, IDENTITY) == GRID.tolist()


def test_a_timeout_is_not_cut_short(hasty_sandbox):
    [[outcome]] = hasty_sandbox.run([ENDLESS], [GRID], seconds=60)
    assert (outcome.timed_out, outcome.cut_short) == (True, False)


def test_the_wait_for_a_worker_counts_and_another_thread_can_stop_a_run(patient_box, new_processes):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        hog = thread.submit(patient_box.run, [ENDLESS], [GRID], stop=stop)
        wait_until(lambda: len(new_processes()) == 2)
        [[waiting]] = patient_box.run([IDENTITY], [GRID], seconds=0.05)
        stop.set()
    assert waiting.cut_short
    assert hog.result()[0][0].cut_short
