"""A limit on calls in flight."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from arcfast.models.errors import ServerFull
from arcfast.models.messages import Caller
from arcfast.models.spend.meter import POLL_SECONDS, SpendMeter


class ConcurrencyLimit:
    def __init__(self, limit: int, meter: SpendMeter) -> None:
        self._limit, self._in_flight, self._meter = limit, 0, meter
        self._freed = threading.Condition()

    @contextmanager
    def holding(self, caller: Caller) -> Iterator[None]:
        """Waits until the call may start. One that finds the server full lowers the limit."""
        with self._freed:
            self._meter.check(caller)
            while self._in_flight >= self._limit:
                self._freed.wait(POLL_SECONDS)
                self._meter.check(caller)
            self._in_flight += 1
        full = False
        try:
            yield
        except ServerFull:
            full = True
            raise
        finally:
            with self._freed:
                self._limit, self._in_flight = max(1, self._limit - full), self._in_flight - 1
                self._freed.notify()
