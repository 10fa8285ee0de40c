"""Lends each thread that has a batch to run the workers of one core."""

import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from arcfast.sandbox.caller.batch import Batch
from arcfast.sandbox.caller.process import TICK_SECONDS, Cancelled
from arcfast.sandbox.caller.worker_set import WorkerSet

_DRAIN_SECONDS = 5  # far more than the tick within which a cancelled batch ends


class Pool:
    def __init__(self, size: int, timeout: float, memory: int) -> None:
        self._sets = [WorkerSet(timeout, memory) for _ in range(size)]
        # The set that was used last is taken first, so the others start only when needed.
        self._idle = self._sets.copy()
        # A semaphore with a token for each idle set, since `threading.Semaphore` is pure Python.
        self._tokens: SimpleQueue[None] = SimpleQueue()
        for _ in self._sets:
            self._tokens.put(None)
        self._undrained, self._draining = size, threading.Lock()

    def run(self, batch: Batch, cancelled: Cancelled) -> None:
        while not cancelled():
            try:
                self._tokens.get(timeout=TICK_SECONDS)
            except Empty:
                continue
            workers = self._idle.pop()
            try:
                return batch.run(workers)
            finally:
                self._idle.append(workers)
                self._tokens.put(None)
        return None

    def drain(self) -> None:
        """Waits for the running batches, which must have been cancelled, and admits no more."""
        with self._draining, suppress(Empty):
            while self._undrained:
                self._tokens.get(timeout=_DRAIN_SECONDS)
                self._undrained -= 1

    def close(self) -> None:
        for workers in self._sets:
            workers.close()
