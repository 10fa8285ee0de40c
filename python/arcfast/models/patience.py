"""Waiting for a server: bounded retries, and waits that end when the caller gives up."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from arcfast.models.errors import CallFailed, ModelError, RunStopped, Transient, Unreachable
from arcfast.models.exchange import Caller
from arcfast.models.meter import POLL_SECONDS, SpendMeter
from arcfast.models.providers.faults import summarise
from arcfast.models.settings import ModelSettings

T = TypeVar("T")
Work = Callable[[Callable[[], float]], T]  # is told how many seconds it has left

_LONGEST_PAUSE = 60.0  # also when a server asks for more


class Patience:
    """How long one model's server is waited for."""

    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self._settings, self._meter = settings, meter
        self._timeout = settings.timeout or (1200 if settings.hosted else 3600)
        self._reached = False

    def get(self, request: Callable[[], T], caller: Caller) -> T:
        """`retry` and `run` together, for a request that costs nothing."""
        return self.retry(lambda: self.run(lambda _: request(), caller), caller)

    def retry(self, attempt: Callable[[], T], caller: Caller) -> T:
        """Repeats an attempt after passing failures. A fatal one stops the run's other calls."""
        try:
            return self._retry(attempt, caller)
        except RunStopped as failure:
            self._meter.stop(failure)
            raise

    def run(self, work: Work[T], caller: Caller) -> T:
        """Does blocking work in a thread of its own, which is left behind if it takes too long."""
        deadline = time.monotonic() + self._timeout
        outcome: Future[T] = Future()
        left_behind = False

        def remaining() -> float:
            return 0 if left_behind else min(deadline - time.monotonic(), caller.remaining())

        threading.Thread(target=self._work, args=(work, remaining, outcome), daemon=True).start()
        try:
            while not wait([outcome], POLL_SECONDS).done:
                self._meter.check(caller)
                if time.monotonic() > deadline:
                    raise Transient(f"no reply in {self._timeout:g} s (`timeout` under [calls])")
        finally:
            left_behind = True
        return outcome.result()

    def _retry(self, attempt: Callable[[], T], caller: Caller) -> T:
        settings, failures = self._settings, 0
        while True:
            try:
                result = attempt()
            except Transient as failure:
                self._meter.check(caller)
                failures += 1
                # A server that has never answered is not restarting: it is not there.
                down = isinstance(failure, Unreachable)
                if down and (failures > settings.retries or not self._reached):
                    raise RunStopped(str(failure)) from None
                if failures > settings.retries:
                    message = f"{settings.model} failed {failures} times, last with: {failure}"
                    raise CallFailed(f"{message}; repeat the command to resume") from None
                pause = settings.backoff * 2 ** min(failures - 1, 20) * random.uniform(0.75, 1.25)
                self._pause(min(_LONGEST_PAUSE, max(pause, failure.wait)), caller)
            else:
                self._reached = True
                return result

    def _pause(self, seconds: float, caller: Caller) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, POLL_SECONDS))
            self._meter.check(caller)

    @staticmethod
    def _work(work: Work[T], remaining: Callable[[], float], outcome: Future[T]) -> None:
        try:
            outcome.set_result(work(remaining))
        except ModelError as failure:
            outcome.set_exception(failure)
        except Exception as error:  # the SDKs let any error out of a broken or malformed reply
            cause = summarise(f"{type(error).__name__}: {error}")
            outcome.set_exception(Transient(f"a broken reply ({cause})"))
