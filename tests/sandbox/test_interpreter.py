"""A conversation's interpreter: its state, its limits and its confinement."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from arcfast import Sandbox
from arcfast.sandbox import OUTPUT_CHARACTERS

from tests.sandbox.conftest import EXAMPLES, TESTS
from tests.support.command import has_ended, wait_until


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("", ""),
        ("x = 1", ""),
        ("\n  x = 1\n  x", "1"),
        ("print('a', 1)\n'b'", "a 1\n'b'"),
        ("import sys\nprint('a', file=sys.stderr)\nNone", "a"),
        ("[examples[0][0][0, 1]]", "[2]"),
        ("examples[0].input.dtype == examples[0]['output'].dtype == np.int64", "True"),
        ("len(examples), len(test_inputs), flip is dsl.flip", "(2, 2, True)"),
        ("from scipy import ndimage\nndimage.label(np.eye(2))[1]", "2"),
        ("lambda: 0", "<function <lambda>>"),
        ("x = 1\r\ny = 1 / 0\r\n", "ZeroDivisionError: division by zero (line 2: y = 1 / 0)"),
        ("print(1)\nif x", "SyntaxError: expected ':' (line 2: if x)"),
        ("print(1)\nraise SystemExit(3)", "1\nSystemExit: 3 (line 2: raise SystemExit(3))"),
        ("print('\\ud800é')", "\\ud800é"),
    ],
)
def test_a_cell_gives_its_printing_its_value_and_its_error(interpreter, code, output):
    cell = interpreter.run(code)
    assert cell.output == output
    assert (cell.error is not None, cell.rolled_back) == ("(line" in output, False)


def test_state_lasts_through_an_error_which_names_each_line(interpreter):
    interpreter.run("import inspect\ndef last(row):\n    return row[9]")
    assert interpreter.run("x = 5\n\nlast([])").output.splitlines() == [
        "IndexError: list index out of range (line 3 of an earlier cell, in last: return row[9])",
        "  called from line 3: last([])",
    ]
    assert interpreter.run("x").output == "5"
    assert "return row[9]" in interpreter.run("inspect.getsource(last)").output


def test_the_task_is_read_only(interpreter):
    for grid in ("examples[0][0]", "examples[1][1]", "test_inputs[0]"):
        assert "read-only" in interpreter.run(f"{grid}[0, 0] = 1").error


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("while True: pass", "timed out after 0.3 s"),
        ("while True: print('x' * 999)", "timed out"),
        ("sum(range(10**14))", "timed out"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("import os; os._exit(3)", "exit status 3"),
        ("np.ones(8 << 30, np.uint8)", "memory limit"),
        ("hoard = []\nwhile True: hoard.append(bytes(1 << 24))", "memory limit"),
        ("import os\nfor n in range(3, 9):\n try: os.write(n, b'junk' * 9)\n except: 0", "channel"),
    ],
)
def test_after_a_fault_the_earlier_state_is_back(interpreter, fault, words):
    interpreter.run("x, kept = 1, []\nprint('said once')")
    interpreter.run("kept.append(2)\n1 / 0")
    timeout = 0.3 if "timed out" in words else 60
    cell = interpreter.run(f"x = 9\nkept.append(9)\nprint('before')\n{fault}", timeout)
    assert (cell.rolled_back, cell.cut_short) == (True, False)
    assert words in cell.error
    assert cell.output.startswith("before\n")
    assert "undone" in cell.output
    assert len(cell.output) < OUTPUT_CHARACTERS + 500
    assert interpreter.run("x, kept").output == "(1, [2])"


UNREPEATABLE = """
import random, time
class Thing: pass
things = [Thing() for _ in range(20)]
began, turns = time.time(), 0
while time.perf_counter() and time.time() < began + 0.05: turns += 1
state = began, turns, random.random(), np.random.default_rng().random(), np.empty(3).tolist()
state += ([things.index(thing) for thing in set(things)], list({"a", "b", "c", "d"}))
found = search()
state, found
"""


def test_a_replay_repeats_clocks_chance_and_searches_here_and_on_resume(
    interpreter, new_interpreter
):
    first = interpreter.run(UNREPEATABLE)
    assert (first.error, first.work > 0) == (None, True)
    interpreter.run("import os; os._exit(0)")
    resumed = new_interpreter(work=1)  # too little to find it again
    resumed.restore(UNREPEATABLE, first.replay_log)
    for each in (interpreter, resumed):
        assert each.run("state, found")[:1] == first[:1]


def test_a_cell_that_cannot_be_replayed_is_named_and_spares_the_others(interpreter):
    for code in ("x = 1", "import os; os._exit(0)", "y = 2"):
        interpreter.restore(code)
    value, remark = interpreter.run("x + y").output.splitlines()
    assert value == "3"
    assert "lost: import os" in remark


def test_output_keeps_its_start_and_its_end(interpreter):
    output = interpreter.run("for n in range(100_000): print(n)\n'value'").output
    assert output.startswith("0\n1\n")
    assert output.endswith("99999\n'value'")
    assert "characters left out" in output
    assert len(output) < OUTPUT_CHARACTERS + 100
    assert len(interpreter.run("raise ValueError('x' * 10**7)").output) < 1000


def test_the_callers_time_cuts_a_cell_short(interpreter):
    interpreter.run("x = 1")
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    for limit in ({"stop": stop}, {"seconds": 0.05}, {"seconds": 0}):
        cell = interpreter.run("x = 2\nwhile True: pass", 3600, **limit)
        assert (cell.cut_short, cell.rolled_back) == (True, True)
    assert interpreter.run("x").output == "1"


def test_closing_ends_a_running_cell_and_the_process(new_processes):
    with Sandbox(workers=1) as sandbox, ThreadPoolExecutor(1) as thread:
        interpreter = sandbox.interpreter([], [])
        running = thread.submit(interpreter.run, "while True: pass", 3600)
        wait_until(lambda: len(new_processes()) == 2)
        interpreter.close()
        assert running.result().cut_short
        assert len(new_processes()) == 1
        left_open = sandbox.interpreter([], [])
        left_open.run("1")
    assert new_processes() == []


def test_a_process_that_is_killed_between_cells_costs_nothing(new_processes):
    with Sandbox(workers=1) as sandbox, sandbox.interpreter([], []) as interpreter:
        interpreter.run("x = 1")
        for victim in (1, 0):
            processes = new_processes()
            processes[victim].kill()
            wait_until(lambda worker=processes[1]: has_ended(worker))
            assert interpreter.run("x").output == "1"


def test_memory_that_a_cell_has_freed_goes_back_to_the_system(new_processes):
    with Sandbox(workers=1) as sandbox, sandbox.interpreter([], []) as interpreter:
        interpreter.run("parts = [b'x' * 60_000 for _ in range(2000)]\nparts = parts[-1:]")
        assert new_processes()[1].memory_full_info().uss < 30 << 20


def test_searches_take_turns_and_the_wait_is_not_the_cells_fault(monkeypatch):
    monkeypatch.setattr("arcfast.sandbox.caller.sandbox._MOST_SEARCHES", 1)
    stall = "import sys\nsys.modules['arcfast.search'].search = lambda *_: sum(range(10**14))"
    with Sandbox(workers=1) as sandbox, ThreadPoolExecutor(2) as threads:
        first, second = (sandbox.interpreter(EXAMPLES, TESTS) for _ in range(2))
        first.run(stall)
        second.run("search(), search()")
        stalled = threads.submit(first.run, "search()", 3600)
        wait_until(lambda: second.run("search()", 3600, seconds=0.3).cut_short)
        waiting = threads.submit(second.run, "search()[0].fits", timeout=2)
        assert not wait([waiting], timeout=2.2).done
        first.close()
        assert (stalled.result().cut_short, waiting.result().output) == (True, "True")


def test_conversations_share_nothing(new_interpreter):
    def talk(number):
        interpreter = new_interpreter()
        interpreter.run(f"np.mine = getattr(np, 'mine', 0) + {number}")
        return interpreter.run("np.mine").output

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(talk, range(16))) == list(map(str, range(16)))


def test_it_is_confined_as_programs_are(interpreter, tmp_path):
    path = tmp_path / "new"
    for code in (
        f"open({str(path)!r}, 'w')",
        "import os; os.fork()",
        "import socket as s; s.socket()",
    ):
        assert "PermissionError" in interpreter.run(code).error
    assert not path.exists()
    assert interpreter.run("len(os.environ)").output == "0"
