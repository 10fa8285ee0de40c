"""Repeats a request after a transient failure, with exponential backoff."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from arcfast.models.errors import CallFailed, RunStopped, Transient, Unreachable
from arcfast.models.messages import Caller
from arcfast.models.settings import ModelSettings
from arcfast.models.spend.meter import POLL_SECONDS, SpendMeter

T = TypeVar("T")

_LONGEST_BACKOFF = 60.0  # seconds, also when a server asks for more
_MOST_DOUBLINGS = 20  # so that any number of retries gives a finite backoff
_JITTER = (0.75, 1.25)  # so that calls which failed together do not come back together


class Retrier:
    """For the requests to one model."""

    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self._settings, self._meter = settings, meter
        self._has_answered = False

    def run(self, request: Callable[[], T], caller: Caller) -> T:
        """A failure that only the user can mend stops the run's other calls too."""
        try:
            return self._repeat(request, caller)
        except RunStopped as failure:
            self._meter.stop(failure)
            raise

    def _repeat(self, request: Callable[[], T], caller: Caller) -> T:
        settings, failures = self._settings, 0
        while True:
            try:
                result = request()
            except Transient as failure:
                self._meter.check(caller)
                failures += 1
                # A server that has never answered is not restarting: it is not there.
                down = isinstance(failure, Unreachable)
                if down and (failures > settings.retries or not self._has_answered):
                    raise RunStopped(str(failure)) from None
                if failures > settings.retries:
                    message = f"{settings.model} failed {failures} times, last with: {failure}"
                    raise CallFailed(f"{message}; repeat the command to resume") from None
                doublings = min(failures - 1, _MOST_DOUBLINGS)
                backoff = settings.backoff * 2**doublings * random.uniform(*_JITTER)
                self._sleep(min(_LONGEST_BACKOFF, max(backoff, failure.wait)), caller)
            else:
                self._has_answered = True
                return result

    def _sleep(self, seconds: float, caller: Caller) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, POLL_SECONDS))
            self._meter.check(caller)
