"""A faulty program costs its own result and no other."""

import mmap
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from arcfast import Sandbox
from arcfast.sandbox.records import GRID as GRID_RECORD
from arcfast.sandbox.records import HEADER, NEEDS_FORK

from tests.support.programs import ENDLESS, GRID, IDENTITY, program, result_of, results

BYSTANDER = program(
    """
    assert len(np.typecodes) and sum([1, 2]) == 3 and np.float64(1) / 0 > 0
    return flip(np.rot90(grid))
    """
)
SHARING_BYSTANDER = program("return flip(np.rot90(grid)) * len([np.float64(1) / 0])")


def between_bystanders(sandbox, source):
    """The program's outcome, once it is shown that its neighbours' are right."""
    before, (outcome,), *after = sandbox.run(
        [SHARING_BYSTANDER, source, SHARING_BYSTANDER, BYSTANDER], [GRID]
    )
    assert [results(row) for row in (before, *after)] == [[GRID.T.tolist()]] * 3
    return outcome


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return np.ones(8 << 30, np.uint8)", "MemoryError"),
        ("return bytearray(3 << 30)", "memory limit"),
        ("return transform(grid)", "RecursionError"),
        ("import sys; sys.exit(3)", "SystemExit: 3"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("import os; os._exit(0)", "exit status 0"),
        ("import os; os._exit(7)", "exit status 7"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("import os; os.abort()", "crashed"),
    ],
)
def test_a_failure_is_an_error_for_that_program(sandbox, body, words):
    outcome = between_bystanders(sandbox, program(body))
    assert words in outcome.error
    assert not outcome.timed_out


@pytest.mark.parametrize(
    "source",
    [
        ENDLESS,
        "while True: pass",
        program("return sum(range(10**14))"),
        program("while True: print('x' * 10_000)"),
        program("while True: sys.stderr.write('x' * 10_000)", "import sys"),
        program(
            "while True:\n    try: time.sleep(60)\n    except BaseException: pass", "import time"
        ),
    ],
    ids=["loop", "at the top", "native loop", "printing", "writing", "sleeping"],
)
def test_an_endless_program_is_stopped(hasty_sandbox, capfd, source):
    outcome = between_bystanders(hasty_sandbox, source)
    assert outcome.timed_out
    assert "timed out after 0.3 s" in outcome.error
    assert outcome.seconds >= 0.3
    assert capfd.readouterr() == ("", "")


def test_a_good_program_after_nine_endless_ones():
    with Sandbox(timeout=0.2, workers=2) as sandbox:
        *endless, good = sandbox.run([ENDLESS] * 9 + [IDENTITY], [GRID])
    assert all(row[0].timed_out for row in endless)
    assert results(good) == [GRID.tolist()]


def test_the_limit_is_for_each_call(hasty_sandbox):
    [row] = hasty_sandbox.run([program("time.sleep(0.1)\nreturn grid", "import time")], [GRID] * 5)
    assert results(row) == [GRID.tolist()] * 5


def test_a_hang_on_one_grid_spares_the_others(hasty_sandbox):
    [row] = hasty_sandbox.run(
        [program("while grid[0, 0]: pass\nreturn grid")], [[[0]], [[1]], [[0, 2]]]
    )
    assert results(row) == [[[0]], "timeout: timed out after 0.3 s", [[0, 2]]]


def test_a_program_that_always_hangs_is_given_up_for_that_task_only(hasty_sandbox):
    source = program("while grid[0, 0]: pass\nreturn grid")
    hanging, next_task = hasty_sandbox.stream([source], [[[[1]]] * 100, [[[0]]]])
    assert all(outcome.timed_out for outcome in hanging)
    assert sum(outcome.seconds > 0 for outcome in hanging) == 4
    assert results(next_task) == [[[0]]]


def test_a_crash_on_one_grid_spares_the_others(sandbox):
    source = program("if grid[0, 0]: os._exit(1)\nreturn grid", "import os")
    rows = sandbox.stream([source], [[[[0]], [[1]]], [[[1]], [[0, 1]], [[0, 2]]]])
    died = "the program ended its process with exit status 1"
    assert list(map(results, rows)) == [[[[0]], died], [died, [[0, 1]], [[0, 2]]]]


@pytest.mark.parametrize(
    "patch",
    [
        "np.rot90 = lambda g: g",
        "setattr(np, 'rot90', None)",
        "vars(np)['rot90'] = None",
        "np.__dict__.clear()",
        "del np.rot90",
        "np.rot90.__defaults__ = (2, (0, 1))",
        "np.typecodes.clear()",
        "from numpy import typecodes; typecodes.clear()",
        "np.seterr(all='raise')",
        "import builtins; builtins.len = builtins.sum = None",
        "import builtins; builtins.flip = None",
        "globals()['__builtins__']['len'] = None",
        "__builtins__['flip'] = None",
        "exec('np.rot90 = None')",
        "import functools; functools.update_wrapper(np, max, ['__call__'], [])",
        "import sys; sys.setrecursionlimit(12)",
        "import sys; sys.modules['arcfast.sandbox.worker.programs.runner'].StaticCheck = None",
    ],
)
def test_no_patch_reaches_another_program(sandbox, patch):
    between_bystanders(sandbox, program(f"{patch}\nreturn grid"))


def test_no_variable_reaches_another_program(sandbox):
    first = "flip = np = len = None\nsecret = 1\n" + program("global rotate\nrotate = 1")
    between_bystanders(sandbox, first)
    assert "NameError" in results(sandbox.run([first, program("return [[secret]]")], [GRID])[1])[0]


def test_garbage_does_not_use_up_the_next_programs_memory(sandbox):
    hoarder = program("cycle = [np.zeros(1200 << 20, np.uint8)]\ncycle.append(cycle)\nreturn grid")
    assert list(map(results, sandbox.run([hoarder] * 3, [GRID]))) == [[GRID.tolist()]] * 3


def test_an_abandoned_generator_cannot_stall_the_next_program(hasty_sandbox):
    top = "def stall():\n    try: yield\n    finally:\n        while True: pass\n"
    top += "kept = stall()\nnext(kept)"
    between_bystanders(hasty_sandbox, program("return grid", top))


@pytest.mark.parametrize(
    "record",
    [
        b"junk" * 100,
        (HEADER.pack(GRID_RECORD, 1, 1, 1, 0, 0) + b"\7") * 50,
        HEADER.pack(GRID_RECORD, 1, 1, 1, 0, 0) + b"\13",
        HEADER.pack(GRID_RECORD, 129, 1, 129, 0, 0) + bytes(129),
        HEADER.pack(NEEDS_FORK, 0, 0, 0, 0, 0),
    ],
    ids=["junk", "extra results", "colour 11", "too tall", "a request for a fork"],
)
def test_bytes_written_to_the_workers_descriptors_are_checked(sandbox, record):
    body = f"""
    for descriptor in range(3, 20):
        try: os.write(descriptor, {record!r})
        except OSError: pass
    """
    outcome = between_bystanders(sandbox, program(body, "import os"))
    if record.endswith(b"\7"):
        assert outcome.grid.tolist() == [[7]]  # a program may say what it likes of itself
    else:
        assert "channel" in outcome.error


@pytest.mark.parametrize(
    "action",
    [
        "open(KEPT).read()",
        "np.loadtxt(open(KEPT))",
        "open(KEPT, 'w')",
        "open(NEW, 'w')",
        "grid.tofile(NEW)",
        "os.unlink(KEPT)",
        "os.rename(KEPT, NEW)",
        "os.mkdir(NEW)",
        "os.stat(KEPT)",
        "os.listdir(os.path.dirname(KEPT))",
        "os.fork()",
        "os.execv('/bin/touch', ['touch', NEW])",
        "os.posix_spawn('/bin/touch', ['touch', NEW], {})",
        "import resource; resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))",
    ],
)
def test_files_and_processes_are_out_of_reach(sandbox, tmp_path, action):
    kept = tmp_path / "answer.txt"
    kept.write_text("7")
    top = f"import os\nKEPT, NEW = {str(kept)!r}, {str(tmp_path / 'new')!r}"
    assert "PermissionError" in between_bystanders(sandbox, program(action, top)).error
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.read_text() == "7"


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_listener_hears_nothing(sandbox, kind):
    with socket.socket(type=kind | socket.SOCK_NONBLOCK) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        address = listener.getsockname()
        body = f"s = socket.socket(type={int(kind)})\ns.connect({address})\ns.send(b'x')"
        assert "PermissionError" in result_of(sandbox, program(body, "import socket"))
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


def test_a_signal_reaches_nobody(sandbox):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        source = program(f"os.kill({other.pid}, 9)", "import os")
        assert "PermissionError" in result_of(sandbox, source)
        other.communicate(b"\n")
    assert other.returncode == 0


def test_a_worker_holds_nothing_of_the_callers(monkeypatch, tmp_path, new_processes):
    monkeypatch.setenv("ARCFAST_TEST_KEY", "hunter2")
    with (tmp_path / "answers").open("w") as answers, Sandbox(workers=1) as sandbox:
        os.set_inheritable(answers.fileno(), True)
        assert result_of(sandbox, program("return [[len(os.environ)]]", "import os")) == [[0]]
        sandbox.run([IDENTITY], [GRID])
        worker = Path(f"/proc/{new_processes()[1].pid}")
        assert b"hunter2" not in (worker / "environ").read_bytes()
        assert b"pytest" not in (worker / "cmdline").read_bytes()  # so it is no fork of the caller
        held = sorted(str(link.readlink()).partition(":")[0] for link in (worker / "fd").iterdir())
        assert held == ["/dev/null"] * 3 + ["pipe", "socket"]
        assert "Seccomp:\t2" in (worker / "status").read_text()


def test_the_only_advice_on_memory_that_is_allowed_is_to_drop_it(sandbox):
    top = "import ctypes\nadvise = ctypes.CDLL(None).madvise"
    source = program("return [[advise(0, 0, advice) == 0 for advice in range(6)]]", top)
    assert result_of(sandbox, source) == [[advice == mmap.MADV_DONTNEED for advice in range(6)]]


def test_memory_can_be_set():
    source = program("np.zeros(700 << 20, np.uint8)\nreturn grid")
    with Sandbox(workers=1, memory=600 << 20) as sandbox:
        assert "MemoryError" in result_of(sandbox, source)
        assert np.array_equal(result_of(sandbox, IDENTITY), GRID)
