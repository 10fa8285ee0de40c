"""The caller's handles on a fork server and on the workers that it forks."""

import os
import pickle
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np

from arcfast import _core
from arcfast.errors import ArcfastError
from arcfast.sandbox.records import LINGER_MICROSECONDS, PIPE_BYTES, Note, Outcome, Reader
from arcfast.timing import span

TICK_SECONDS = 0.02  # how late a deadline or a cancellation may be noticed

Cancelled = Callable[[], bool]  # tells whether the caller has stopped waiting

_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # a worker cannot start a thread, and OpenBLAS would wait for it
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",  # so that sets of strings keep their order from run to run
}
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "PYTHONHOME")
_CONTROL_BYTES = 4096  # read at once from a worker's socket: its greeting, or its wake-ups
_LONGEST_BACKOFF = 512  # requests that are sent without lingering, after it has failed
_NUMBER = struct.Struct("i")  # a request or its answer: see cpp/sandbox/forks.hpp
_ARGUMENT_DIGITS = 20  # arguments of one length leave every fork server with the same heap


class SandboxError(ArcfastError):
    """The sandbox itself cannot work. A program's failure is an `Outcome`, never this."""


class ForkServer:
    """Starts on first use, and again if something ends it. Threads may share it."""

    def __init__(
        self, kind: Literal["plain", "scipy", "cells"], memory: int, cpu_seconds: int
    ) -> None:
        self._kind, self._limits = kind, (memory, cpu_seconds)
        self._process: subprocess.Popen[bytes] | None = None
        self._ready = False
        self._lock, self._owner = threading.RLock(), os.getpid()

    def fork(self, cancelled: Cancelled) -> "WorkerProcess | None":
        """A new worker, or None if the call is cancelled while the server starts."""
        while not self._lock.acquire(timeout=TICK_SECONDS):
            if cancelled():
                return None
        try:
            while not cancelled():
                if not self._process:
                    self._start()
                if self._ready or self._await_start(cancelled):
                    with span("sandbox", "fork"):
                        if answer := self._ask(0):
                            return self._worker(*answer)
        finally:
            self._lock.release()
        return None

    def kill(self, pid: int, wait: bool) -> int | None:
        """Gives the worker's exit code, if it is waited for and known."""
        if self._owner != os.getpid():
            return None  # a fork of the caller is dropping what it inherited
        with self._lock:
            ours = self._process and self._ready
            answer = self._ask(pid if wait else -pid) if ours else None
        return os.waitstatus_to_exitcode(answer[0]) if answer else None

    def close(self) -> None:
        with self._lock:
            if process := self._process:
                self._process = None
                with self._channel, suppress(OSError):
                    self._channel.shutdown(socket.SHUT_RDWR)  # reaches it even if we were forked
                if not self._ready:
                    process.kill()
                process.communicate()

    def _ask(self, request: int) -> tuple[int, list[int]] | None:
        """Sends 0 to fork, a worker's id to kill it and wait, or minus that id only to kill it.

        Gives the answer's number and files; None if none was asked for, or the server has gone.
        """
        try:
            self._channel.send(_NUMBER.pack(request), socket.MSG_NOSIGNAL)
            if request < 0:
                return None
            answer, files, _, _ = socket.recv_fds(self._channel, _NUMBER.size, 2)
            if answer:
                return _NUMBER.unpack(answer)[0], files
        except ConnectionError:
            pass
        except BaseException:
            self.close()  # an interrupt has cut the exchange in two
            raise
        self.close()
        return None

    def _worker(self, pid: int, files: list[int]) -> "WorkerProcess":
        if len(files) == 2:
            return WorkerProcess(self, pid, *files)
        for file in files:
            os.close(file)
        if pid > 0:
            self.kill(pid, wait=False)
        reason = os.strerror(-pid) if pid < 0 else "too many open files (see ulimit -n)"
        raise SandboxError(f"a sandbox worker did not start: {reason}")

    def _start(self) -> None:
        # By exec, since a fork of this process would hold its answers and keys.
        environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in sys.path if p)
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(None)
        self._ready = False
        with theirs:
            os.set_blocking(theirs.fileno(), True)
            numbers = (theirs.fileno(), os.getpid(), *self._limits)
            arguments = [self._kind, *(f"{number:0{_ARGUMENT_DIGITS}}" for number in numbers)]
            # Before Python 3.12 even None hashes by its address, and so orders a set by it.
            was_fixed = _core.fix_addresses(True)
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "arcfast.sandbox.worker.fork_server", *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    cwd="/",
                    env=environment | _ENVIRONMENT,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,  # Ctrl-C is the caller's to handle
                )
            finally:
                _core.fix_addresses(was_fixed)

    def _await_start(self, cancelled: Cancelled) -> bool:
        """The server writes one byte when it is ready."""
        ready = select.poll()
        ready.register(self._channel, select.POLLIN)
        with span("sandbox", "start"):
            while not ready.poll(1000 * TICK_SECONDS):
                if cancelled():
                    return False
        self._ready = bool(self._channel.recv(1))
        if not self._ready and (process := self._process):
            self._process = None
            self._channel.close()
            stderr = process.communicate()[1].decode(errors="replace").strip()
            reason = stderr.rpartition("\n")[2] or f"exit status {process.returncode}"
            raise SandboxError(f"the sandbox did not start: {reason}")
        return True


class WorkerProcess:
    """One thread at a time may use it."""

    def __init__(self, server: ForkServer, pid: int, control: int, results: int) -> None:
        self._server, self._pid = server, pid
        for file in (control, results):
            os.set_inheritable(file, False)
        os.set_blocking(results, False)
        self._results = open(results, "rb", buffering=0)  # noqa: SIM115
        self._control = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, control)
        self._control.settimeout(None)
        self._wake_ups, self._pipe = select.poll(), select.poll()
        self._pipe.register(results, select.POLLIN)
        self._wake_ups.register(control, select.POLLIN)
        self._reader = Reader()
        self._buffer = np.empty(PIPE_BYTES, np.uint8).data  # untouched pages cost nothing
        self._skips_left, self._backoff = 0, 1
        self.alive = True
        if (greeting := self._control.recv(_CONTROL_BYTES)) != b"\0":
            self.kill()
            reason = greeting.decode() or "it died at once"
            raise SandboxError(f"a sandbox worker did not start: {reason}")

    def send(self, request: tuple[object, ...], short: bool = False) -> None:
        """The worker must be waiting for it.

        A `short` request may be one of many, as in a reward loop. If there are cores to spare, each
        side then stays awake a moment for the other.
        """
        self._skips_left -= 1
        linger = short and self._skips_left < 0
        try:
            self._control.sendall(pickle.dumps((request, linger)), socket.MSG_NOSIGNAL)
        except ConnectionError:
            return  # `receive` will find that it has died
        if linger and _core.linger(self._control.fileno(), LINGER_MICROSECONDS):
            self._backoff = max(1, self._backoff - 1)
        elif linger:  # it was in another process's way
            self._skips_left = self._backoff = min(2 * self._backoff, _LONGEST_BACKOFF)

    def receive(self) -> list[Outcome | Note | None]:
        """Its new records, after sleeping until it wakes us or for a tick. It may clear `alive`."""
        wait = 1000 * TICK_SECONDS
        if self._reader.pending:  # the worker is blocked on a record that is larger than the pipe
            self._pipe.poll(wait)
            wait = 0
        try:
            if self._wake_ups.poll(wait) and not self._control.recv(_CONTROL_BYTES):
                self.alive = False
        except ConnectionError:
            self.alive = False
        return self._reader.feed(self._buffer[: self._results.readinto(self._buffer) or 0])

    def has_died(self) -> bool:
        """For an idle worker."""
        return any(events & select.POLLHUP for _, events in self._wake_ups.poll(0))

    def kill(self, wait: bool = False) -> int | None:
        """Gives its exit code, if that is waited for and known."""
        self.alive = False
        if self._results.closed:
            return None
        with self._control, self._results:
            return self._server.kill(self._pid, wait)


def cause_of_death(code: int | None) -> str:
    """To follow "the program" or "the cell"."""
    if code is not None and code >= 0:
        return f"ended its process with exit status {code}"
    return f"crashed its process ({signal.strsignal(-code if code else signal.SIGKILL)})"
