"""The process that workers are forked from. It sees no program and no task.

Run as `python -m arcfast.sandbox.parent SOCKET CALLER_PID MEMORY CPU_SECONDS WITH_SCIPY`.
"""

import fcntl
import gc
import os
import resource
import select
import signal
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import numpy as np

from arcfast import _core
from arcfast.sandbox.allowed import IMPORTABLE
from arcfast.sandbox.records import PIPE_BYTES
from arcfast.sandbox.worker import Worker, prepare

# A worker can open no file, so what NumPy and the standard library import late is loaded now.
_IMPORTED_LATE = (
    "numpy.char",
    "numpy.fft",
    "numpy.ma",
    "numpy.polynomial",
    "numpy.random",
    "numpy.rec",
    "unicodedata",
)
_RECURSION_LIMIT = 5000  # a recursive flood fill of 30x30 cells passes the usual 1,000
_ORPHAN_CHECK_SECONDS = 0.25


class _NoMoreImports:
    @staticmethod
    def find_spec(name: str, *_: object) -> NoReturn:
        offered = ", ".join(module for module in IMPORTABLE if not module.startswith("_"))
        raise ModuleNotFoundError(f"no module {name!r} here; use {offered}", name=name)


def main(descriptor: int, caller: int, memory: int, cpu_seconds: int, with_scipy: int) -> None:
    _prepare(bool(with_scipy))
    limits = {
        resource.RLIMIT_AS: (memory, memory),
        resource.RLIMIT_CPU: (cpu_seconds, cpu_seconds + 1),
        resource.RLIMIT_CORE: (0, 0),
    }
    channel = socket.socket(fileno=descriptor)
    status, wanted = 0, True
    while wanted:
        worker = _fork_worker(channel, status, limits)
        try:
            wanted = _await_request(channel, caller)
        finally:
            os.kill(worker, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])


def _prepare(with_scipy: bool) -> None:
    for name in (*IMPORTABLE, *_IMPORTED_LATE):
        if with_scipy or not name.startswith("scipy"):
            import_module(name)
    sys.meta_path[:] = [_NoMoreImports]
    os.environ.clear()
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    sys.setrecursionlimit(_RECURSION_LIMIT)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the caller ignores it, so would we
    prepare()
    gc.freeze()


def _await_request(channel: socket.socket, caller: int) -> bool:
    """False once the caller has gone. A fork of the caller may hold the socket open after that."""
    poll = select.poll()
    poll.register(channel, select.POLLIN)
    while not poll.poll(1000 * _ORPHAN_CHECK_SECONDS):
        if os.getppid() != caller:
            return False
    return bool(channel.recv(1))


def _fork_worker(channel: socket.socket, status: int, limits: dict[int, tuple[int, int]]) -> int:
    """Sends the caller the new worker's socket and pipe, and how the last worker ended."""
    callers, workers = socket.socketpair()
    reading, writing = os.pipe()
    with suppress(PermissionError):  # past the user's quota; a small pipe is only slower
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    if not (worker := _core.fork()):
        try:
            for unwanted in (channel.detach(), callers.detach(), reading):
                os.close(unwanted)
            _become_worker(workers.detach(), writing, limits)
        finally:
            os._exit(0)
    with callers, workers:
        socket.send_fds(channel, [b"%d" % status], [callers.fileno(), reading])
    os.close(reading)
    os.close(writing)
    return worker


def _become_worker(control: int, results: int, limits: dict[int, tuple[int, int]]) -> None:
    """Its first message is a zero byte once it is confined, or else the reason why it is not."""
    try:
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # both then lead to /dev/null
        jobs = os.fdopen(control, "rb")
        for kind, limit in limits.items():
            with suppress(ValueError):  # the limit in force is already lower
                resource.setrlimit(kind, limit)
        _core.confine()
    except Exception as error:
        os.write(control, str(error).encode())
    else:
        os.write(control, b"\0")
        Worker(jobs, control, results).serve()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
    os._exit(0)  # there is nothing to tidy, and the caller is waiting
