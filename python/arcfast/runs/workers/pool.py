"""Local worker processes.

ProcessPoolExecutor will not do: one crash fails all its jobs, and a running job cannot be ended.
Workers start by exec, so they hold none of this process's answers, locks or threads.
"""

import fcntl  # noqa: F401 (workers need it, and this is where its absence gets a clear message)
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Pipe
from typing import Any, TypeVar

from arcfast.runs.workers.crash import WorkerCrashed

T = TypeVar("T")

# There is a worker for each core already.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


class _Worker:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        lifeline, self._lifeline = Pipe(duplex=False)
        with theirs, lifeline:
            inherited = (theirs.fileno(), lifeline.fileno())
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "arcfast.runs.workers.process", *map(str, inherited)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=os.environ
                | _ONE_THREAD
                | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                pass_fds=inherited,
                start_new_session=True,  # Ctrl-C is for the coordinator to handle
            )

    def call(self, job: Callable[[], T]) -> T:
        value: T
        try:
            self._connection.send_bytes(pickle.dumps(job))
            value, error = self._connection.recv()
        except (EOFError, OSError):
            status = self.process.wait()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise WorkerCrashed(f"its worker crashed ({cause})") from None
        if error is not None:
            raise error
        return value

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._connection.close()
        self._lifeline.close()


class Pool:
    """Starts one worker at once, and the others when there is work for them."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots, thread_name_prefix="arcfast-pool")
        self._lock = threading.Lock()
        self._closed = False
        self._idle = [_Worker()]
        self._workers = set(self._idle)

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]:
        return self._threads.submit(self._call, partial(job, *arguments))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _call(self, job: Callable[[], T]) -> T:
        worker = self._take_worker()
        try:
            return worker.call(job)
        finally:
            self._idle.append(worker)

    def _take_worker(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise WorkerCrashed("the run has ended")
            while self._idle:
                worker = self._idle.pop()
                if worker.process.poll() is None:
                    return worker
                self._workers.remove(worker)
                worker.close()
            worker = _Worker()
            self._workers.add(worker)
            return worker
