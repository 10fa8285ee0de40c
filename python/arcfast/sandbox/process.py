"""The caller's handle on one parent process and its current worker."""

import math
import os
import select
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from arcfast.errors import ArcfastError
from arcfast.sandbox.records import PIPE_BYTES
from arcfast.timing import span

_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # a worker cannot start a thread, and OpenBLAS would wait for it
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",  # so that sets of strings keep their order from run to run
}
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "PYTHONHOME")
# The CPU limit is a backstop for when the caller is suspended, and covers a worker's whole life.
_SPARE_CPU_SECONDS = 60
_LONGEST_MESSAGE = 4096


class SandboxError(ArcfastError):
    """The sandbox itself cannot work. A program's failure is an `Outcome`, never this."""


class WorkerProcess:
    """Starts on first use. One thread at a time may use it."""

    def __init__(self, timeout: float, memory: int, with_scipy: bool) -> None:
        cpu_seconds = math.ceil(timeout) + _SPARE_CPU_SECONDS
        self._arguments = (memory, cpu_seconds, int(with_scipy))
        self._parent: subprocess.Popen[bytes] | None = None
        self._worker_files = ExitStack()
        self._used = False

    def send(self, job: bytes, fresh: bool) -> None:
        if self._parent is None:
            self._start()
        elif (fresh and self._used) or not self.wait(0):
            self.replace()
        self._used = True
        with suppress(ConnectionError):  # `wait` will say that it has died
            self._control.sendall(job, socket.MSG_NOSIGNAL)

    def wait(self, seconds: float) -> bool:
        """Sleeps until the worker rings, at most. False if it has died."""
        try:
            return not self._bell.poll(1000 * seconds) or bool(self._control.recv(_LONGEST_MESSAGE))
        except ConnectionError:
            return False

    def read(self) -> bytes:
        try:
            return os.read(self._results, PIPE_BYTES)
        except BlockingIOError:
            return b""

    def replace(self) -> int | None:
        """Kills the worker and takes a new one. Gives the old one's exit code, if it is known."""
        with span("sandbox", "fork"), suppress(ConnectionError, EOFError):
            self._channel.send(b"\0", socket.MSG_NOSIGNAL)
            return self._take_worker()
        self.close()  # something killed the parent
        self._start()
        return None

    def close(self) -> None:
        self._worker_files.close()
        if parent := self._parent:
            self._parent = None
            with self._channel, suppress(OSError):
                self._channel.shutdown(socket.SHUT_RDWR)  # reaches it even if we have been forked
            parent.communicate()

    def _start(self) -> None:
        # By exec, since a fork of this process would hold its answers and keys.
        environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in sys.path if p)
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(None)
        with theirs:
            os.set_blocking(theirs.fileno(), True)
            arguments = map(str, (theirs.fileno(), os.getpid(), *self._arguments))
            self._parent = parent = subprocess.Popen(
                [sys.executable, "-P", "-m", "arcfast.sandbox.parent", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                env=environment | _ENVIRONMENT,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is the caller's to handle
            )
        try:
            with span("sandbox", "start"):
                self._take_worker()
        except (ConnectionError, EOFError):
            self._parent = None
            self._channel.close()
            last_words = parent.communicate()[1].decode(errors="replace").strip().rpartition("\n")
            reason = last_words[2] or f"exit status {parent.returncode}"
            raise SandboxError(f"the sandbox did not start: {reason}") from None

    def _take_worker(self) -> int:
        self._worker_files.close()
        status, descriptors, _, _ = socket.recv_fds(self._channel, 16, 2)
        if not status:
            raise EOFError
        control, self._results = descriptors
        self._control = self._worker_files.enter_context(socket.socket(fileno=control))
        self._worker_files.callback(os.close, self._results)
        self._control.settimeout(None)
        os.set_blocking(self._results, False)
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        self._bell = select.poll()
        self._bell.register(self._control, select.POLLIN)
        self._used = False
        if (greeting := self._control.recv(_LONGEST_MESSAGE)) != b"\0":
            self.close()
            reason = greeting.decode() or "it died at once"
            raise SandboxError(f"a sandbox worker did not start: {reason}")
        return int(status)
