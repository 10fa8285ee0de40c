"""Runs against a scripted server: replay, faults and the spend cap."""

import random
import sqlite3
import threading
import time
from contextlib import closing

import arcfast
import pytest
from arcfast.models import RunStopped
from arcfast.runs.view import RunView
from arcfast.solver import StopReason

from tests.support.command import write_tasks
from tests.support.model_server import Fault, ModelServer, Say
from tests.support.runs import solve_all, sometimes_right, valid_submission, views, wrong_program

ROUNDS = {"strategy": "single", "single": {"rounds": 3}}
# At this price every call costs a cent, and its worst case is two.
PRICED = {"price": (0, 100)}


def a_cent_a_call(call):
    return Say(wrong_program(call), tokens=(100, 100))


@pytest.fixture
def server():
    with ModelServer(wrong_program) as running:
        yield running


def test_faults_and_the_order_of_arrival_do_not_change_the_submission(workers, source, out, server):
    server.script = sometimes_right
    options = ROUNDS | server.options(timeout=0.3, retries=30, backoff=0)
    calm = solve_all(workers, source, out / "calm", jobs=1, **options)
    faults = [429, 500, "hang", "cut", "junk", 503]

    def flaky(call):
        time.sleep(random.Random(call.number).random() / 50)
        return Fault(faults[call.number // 2 % 6]) if call.number % 2 else sometimes_right(call)

    server.script, server.calls = flaky, []
    rough = solve_all(workers, source, out / "rough", jobs=4, **options)
    assert len(server.calls) >= 2 * len(faults)
    assert rough.submission == calm.submission and not rough.run.tally.unfinished


def test_endless_429s_suspend_the_tasks_and_a_resume_finishes_them(workers, source, out, server):
    server.script = lambda call: Fault(429)
    options = ROUNDS | server.options(retries=2)
    first = solve_all(workers, source, out, **options)
    assert list(first.run.tally.stopped.values()) == [StopReason.SUSPENDED] * 4
    assert len(server.calls) == 4 * 3
    server.script = wrong_program
    assert not solve_all(workers, source, out, **options).run.tally.unfinished


def test_raising_max_calls_pays_only_for_the_new_calls(workers, source, out, server):
    options = ROUNDS | server.options()
    solve_all(workers, source, out, max_calls=2, **options)
    assert len(server.calls) == 8
    raised = solve_all(workers, source, out, max_calls=3, **options)
    assert len(server.calls) == 12
    direct = solve_all(workers, source, out / "direct", max_calls=3, **options)
    assert raised.submission == direct.submission


def test_a_replay_that_diverges_goes_on_from_the_stored_candidates(workers, source, out, server):
    options = ROUNDS | server.options()
    solve_all(workers, write_tasks(source, 1), out, max_calls=2, **options)
    with RunView(out) as view:
        before = [candidate.source for candidate in view.candidates("t0")]
    with closing(sqlite3.connect(out / "run.db")) as connection, connection:
        connection.execute("UPDATE journal SET request = 'an older prompt' WHERE kind = 'reply'")
    solve_all(workers, source, out, max_calls=2, **options)  # finished, so it stands
    assert len(server.calls) == 2
    solve_all(workers, source, out, **options)
    with RunView(out) as view:
        assert [c.source for c in view.candidates("t0") if c.origin == "start"] == before
        assert view.spend().calls == len(server.calls) == len(view.exchanges("t0")) == 5


def test_eight_tasks_at_once_spend_most_of_a_cap_and_never_more(workers, source, out, server):
    in_flight, peak, crowded = set(), 0, threading.Event()

    def slow(call):
        nonlocal peak
        in_flight.add(call.number)
        peak = max(peak, len(in_flight))
        if peak >= 8:
            crowded.set()
        crowded.wait(10)
        in_flight.remove(call.number)
        return a_cent_a_call(call)

    server.script = slow
    options = ROUNDS | server.options(max_tokens=200, concurrency=8) | PRICED
    write_tasks(source, 24)
    first = solve_all(workers, source, out, jobs=8, max_calls=4, max_cost=0.7, **options)
    assert peak == 8
    assert 0.35 < len(server.billed) / 100 <= 0.7
    assert sum(task.spend.dollars for task in first.tasks.values()) == pytest.approx(
        len(server.billed) / 100
    )
    solve_all(workers, source, out, jobs=8, max_calls=4, max_cost=0.8, **options)
    assert 0.7 < len(server.billed) / 100 <= 0.8  # earlier spend counts


def test_a_tight_cap_finishes_started_tasks_before_it_starts_others(workers, source, out, server):
    server.script = a_cent_a_call
    options = ROUNDS | server.options(max_tokens=200) | PRICED
    run = solve_all(workers, write_tasks(source, 8), out, jobs=8, max_cost=0.115, **options).run
    assert [task.spend.calls for task in views(out).values()] == [4, 4, 2, 0, 0, 0, 0, 0]
    assert run.tally.finished == {"t0", "t1"}
    assert "needs --max-cost 0.12" in run.tally.details[StopReason.COST]


def test_a_rejected_key_stops_the_run_at_once_and_is_never_stored(
    workers, source, out, server, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-for-storing")
    server.script = lambda call: Fault(401, "Incorrect API key: sk-not-for-storing")
    options = ROUNDS | server.options("openai")
    with pytest.raises(RunStopped):
        solve_all(workers, source, out, jobs=1, **options)
    assert len(server.calls) == 1
    valid_submission(out, source)
    assert b"sk-not-for-storing" not in (out / "run.db").read_bytes()
    server.script = wrong_program
    assert not solve_all(workers, source, out, **options).run.tally.unfinished


def test_solving_from_python_has_the_same_default_cap(source, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "scripted")
    server.script = a_cent_a_call
    options = ROUNDS | server.options("anthropic", max_tokens=100) | {"price": (0, 20_000)}
    result = arcfast.solve(f"{source}:t0", **options)
    assert (result.stop_reason, len(server.calls)) == (StopReason.COST, 2)  # $2 each, of $5
