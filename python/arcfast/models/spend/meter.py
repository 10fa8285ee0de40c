"""The spend meter: no call is sent until its worst case is stored and fits under the cap."""

import math
import threading
from typing import NamedTuple, Protocol

from arcfast.models.errors import Abandoned, CapReached, RunStopped
from arcfast.models.messages import Caller, Usage

POLL_SECONDS = 0.05  # how soon a wait notices an interrupt


class Totals(NamedTuple):
    calls: int = 0  # requests sent, retries included
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float = 0.0


class Ledger(Protocol):
    """Keeps a run's charges across restarts. Threads may call it at once."""

    def totals(self) -> Totals:
        """All charges so far. One that was never settled counts as reserved."""

    def reserve(self, task: str, model: str, dollars: float) -> int:
        """Returns the new charge's number once it is safely stored."""

    def settle(self, charge: int, usage: Usage, dollars: float) -> None:
        """Replaces a reservation with what the call cost."""


class Reservation(NamedTuple):
    charge: int
    dollars: float


class SpendMeter:
    """Shared by all of a run's models and tasks."""

    def __init__(self, cap: float | None = None, ledger: Ledger | None = None) -> None:
        self.cap = cap
        self.totals = ledger.totals() if ledger else Totals()  # without calls in flight
        self.needed: float | None = None  # the lowest cap that would admit a refused call
        self.failure: RunStopped | None = None  # once set, no call is sent
        self._ledger = ledger
        self._held: list[float] = []
        self._task_ranks: dict[str, int] = {}
        self._waiting: list[int] = []
        self._changed = threading.Condition()

    @property
    def headroom(self) -> float:
        """Dollars neither spent nor reserved."""
        with self._changed:
            cap = math.inf if self.cap is None else self.cap
            return cap - self.totals.dollars - sum(self._held)

    @property
    def has_waiters(self) -> bool:
        """Whether a call is waiting for money, so that another task should not start."""
        with self._changed:
            return bool(self._waiting)

    def reserve(
        self, caller: Caller, model: str, dollars: float, least: float | None = None
    ) -> Reservation:
        """Waits for room. The task that first called goes first, so that started tasks finish.

        A call that can do with `least` gets what is left of the cap, if that is not `dollars`.
        """
        with self._changed:
            rank = self._task_ranks.setdefault(caller.task, len(self._task_ranks))
            self._waiting.append(rank)
            try:
                while (granted := self._grant(caller, rank, dollars, least or dollars)) is None:
                    self._changed.wait(POLL_SECONDS)
            finally:
                self._waiting.remove(rank)
                self._changed.notify_all()
            charge = self._ledger.reserve(caller.task, model, granted) if self._ledger else 0
            self._held.append(granted)
            return Reservation(charge, granted)

    def settle(self, reservation: Reservation, usage: Usage, dollars: float) -> None:
        with self._changed:
            self._held.remove(reservation.dollars)
            calls, read, written, spent = self.totals
            self.totals = Totals(
                calls + 1, read + usage.input, written + usage.output, spent + dollars
            )
            self._changed.notify_all()
            if self._ledger:
                self._ledger.settle(reservation.charge, usage, dollars)

    def stop(self, failure: RunStopped) -> None:
        self.failure = self.failure or failure

    def check(self, caller: Caller) -> None:
        """Raises if the caller should wait no longer."""
        if self.failure:
            raise RunStopped(str(self.failure))
        if caller.remaining() <= 0:
            raise Abandoned("the call was abandoned")

    def _grant(self, caller: Caller, rank: int, dollars: float, least: float) -> float | None:
        self.check(caller)
        if self.cap is None or not dollars:
            return dollars
        needed = self.totals.dollars + least
        if needed > self.cap:  # no settlement could make room
            self.needed = min(needed, self.needed or needed)
            raise CapReached(
                f"${self.totals.dollars:.2f} of the ${self.cap:g} cap is spent and the next call "
                f"may cost ${least:.4f}; it needs --max-cost {math.ceil(needed * 100) / 100:.2f}"
            )
        granted = min(dollars, self.cap - self.totals.dollars)
        return granted if rank == min(self._waiting) and granted <= self.headroom else None
