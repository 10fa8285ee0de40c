"""Time limits, against replies that loop for ever, and tasks that get no usable reply."""

import json
import time

import numpy as np
import pytest
from arcfast.solver import StopReason

from tests.support.command import make_task, noise, write_tasks
from tests.support.model_server import Fault, ModelServer, fenced, in_turn
from tests.support.puzzles import MemoryJournal, answers_first
from tests.support.runs import solve_all
from tests.support.scripts import PUZZLE, RUNGS, rule, solve

# Far beyond any limit here, so that a wait that ignores the limit hangs the test.
PATIENT = {"sandbox": {"timeout": 600}}


def looping(call):
    return fenced(f"def transform(grid):\n    while True: pass  # {call.number}")


def test_replies_that_loop_end_with_the_time_and_hide_no_right_one():
    journal = MemoryJournal()
    with ModelServer(
        lambda call: fenced(RUNGS[2]) if "geometry" in call.prompt else looping(call)
    ) as server:
        options = {"strategy": "swarm", "swarm": {"particles": 3, "hypotheses": 0}, **PATIENT}
        solve(server, strategy="single", start=[RUNGS[2]])  # so that the sandbox has started
        result, _ = solve(server, time=3, journal=journal, **options)
    assert result.stop_reason is StopReason.TIME and result.seconds < 10
    assert answers_first(result, PUZZLE, rule)
    assert [entry.kind for entry in journal.values()].count("outcome") == 1


def test_a_reply_that_came_in_time_is_scored_though_another_never_comes():
    with ModelServer(in_turn(fenced(RUNGS[2]), Fault("hang"))) as server:
        solve(server, strategy="single", start=[RUNGS[2]])
        result, _ = solve(server, strategy="sample", time=1)
    assert result.stop_reason is StopReason.TIME and result.fits


def test_under_a_deadline_every_task_is_searched_before_any_gets_a_model(workers, source, out):
    tasks = {f"t{n}": make_task(n, noise if n < 2 else np.fliplr) for n in range(6)}
    source.write_text(json.dumps(tasks))
    solved_by_first_call = []

    def script(call):
        solved_by_first_call.append(len(list((out / "programs").iterdir())))
        return looping(call)

    solve_all(workers, source, out / "warm-up", search={"effort": 0.01})
    with ModelServer(script) as server:
        options = server.options() | PATIENT | {"search": {"effort": 0.05}}
        began = time.monotonic()
        finished = solve_all(workers, source, out, jobs=1, deadline=4, **options)
    assert solved_by_first_call[0] == 6 and time.monotonic() - began < 15
    assert [task.marks for task in finished.tasks.values()] == [[False]] * 2 + [[True]] * 4
    assert all(finished.tasks[hard].calls for hard in ("t0", "t1"))


@pytest.mark.parametrize("limit", [{}, {"max_calls": 1}])
def test_a_task_with_no_usable_reply_is_unfinished_and_asked_again(workers, source, out, limit):
    write_tasks(source, 1)
    with ModelServer(in_turn("I cannot say.")) as server:
        options = server.options() | {"strategy": "single", "single": {"rounds": 1}} | limit
        tally = solve_all(workers, source, out, **options).run.tally
        assert tally.unfinished == 1 and "no code" in tally.details[StopReason.SUSPENDED]
        server.script = in_turn(fenced("def transform(grid):\n    return grid[:, ::-1]"))
        again = solve_all(workers, source, out, **options)
    assert not again.run.tally.unfinished and again.tasks["t0"].marks == [True]
