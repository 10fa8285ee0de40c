"""A limit on calls in flight."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from arcfast.models.errors import Crowded
from arcfast.models.exchange import Caller
from arcfast.models.meter import POLL_SECONDS, SpendMeter


class Slots:
    def __init__(self, count: int, meter: SpendMeter) -> None:
        self._count, self._taken, self._meter = count, 0, meter
        self._freed = threading.Condition()

    @contextmanager
    def holding(self, caller: Caller) -> Iterator[None]:
        """Waits for a slot. One whose call finds the server crowded is not used again."""
        with self._freed:
            self._meter.check(caller)
            while self._taken >= self._count:
                self._freed.wait(POLL_SECONDS)
                self._meter.check(caller)
            self._taken += 1
        crowded = False
        try:
            yield
        except Crowded:
            crowded = True
            raise
        finally:
            with self._freed:
                self._count, self._taken = max(1, self._count - crowded), self._taken - 1
                self._freed.notify()
