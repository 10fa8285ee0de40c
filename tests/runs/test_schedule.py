import heapq
import math

import pytest
from arcfast import InputError
from arcfast.runs.scheduling import schedule
from arcfast.runs.scheduling.deadline import parse_duration
from arcfast.runs.scheduling.schedule import Assignment, Schedule

from tests.support.command import noise, write_tasks
from tests.support.runs import QUICK, solve_all


def simulate(monkeypatch, needs, concurrency, ends):
    """The longest share that each task got, where task i is solved in `needs[i]` seconds."""
    now, running, longest = 0.0, [], {}
    monkeypatch.setattr(schedule, "monotonic", lambda: now)
    plan = Schedule(range(len(needs)), ends)
    while plan or running:
        while len(running) < concurrency and (assignment := plan.next_assignment(concurrency)):
            longest[assignment.puzzle] = assignment.share
            heapq.heappush(
                running, (now + min(assignment.share, needs[assignment.puzzle]), *assignment[:2])
            )
        if running:
            now, task, share = heapq.heappop(running)
            if share < needs[task]:
                plan.cut_short(task, share)
    assert now <= ends + 1e-9
    return [longest[task] for task in range(len(needs))]


def test_a_deadline_is_shared_evenly(monkeypatch):
    assert simulate(monkeypatch, [math.inf] * 8, 2, 100) == pytest.approx([25] * 8)


def test_time_that_quick_tasks_leave_goes_to_those_cut_short(monkeypatch):
    assert simulate(monkeypatch, [math.inf] + [1] * 9, 1, 100)[0] == pytest.approx(81)


def test_a_deadline_ends_endless_searches_with_a_result_for_each(workers, source, out):
    write_tasks(source, 4, noise)
    solve_all(workers, source, out / "warm-up", **QUICK)
    finished = solve_all(workers, source, out, deadline=2, time=999, **QUICK)
    assert [task.stop_reason for task in finished.tasks.values()] == ["deadline"] * 4
    assert not finished.run.tally.unfinished


def test_without_a_deadline_there_are_no_shares():
    plan = Schedule(["new"], math.inf)
    plan.cut_short("old", 5)
    assert [plan.next_assignment(1) for _ in range(3)] == [
        Assignment("new", None),
        Assignment("old", None),
        None,
    ]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90", 90), (".5s", 0.5), ("11.5H", 41_400), ("1h 30m", 5400), ("1d", 86_400)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "0", "-5", "soon", "1h30", "5ms", "1,5h", "1.2.3s", "1:30"])
def test_what_is_not_a_duration(text):
    with pytest.raises(InputError, match="not a duration"):
        parse_duration(text)
