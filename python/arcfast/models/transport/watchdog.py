"""Runs a request, and hangs up if its server falls silent or its caller gives up."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from arcfast.models.errors import ModelError, ServerError, Transient
from arcfast.models.exchange import Activity
from arcfast.models.messages import Caller
from arcfast.models.settings import ModelSettings
from arcfast.models.spend.meter import POLL_SECONDS, SpendMeter
from arcfast.models.transport.event_loop import run_on_loop
from arcfast.models.transport.remedies import summarise
from arcfast.models.transport.server_errors import classify

T = TypeVar("T")

_USUAL_TIMEOUT = 3600  # a model may think, or read a long prompt, without a sound
_ANTHROPIC_TIMEOUT = 300  # it sends pings while the model thinks
_STALL_SECONDS = 4 * POLL_SECONDS  # of our own, as when an SDK loads a part or we are suspended
_KEEP_ALIVE_TIMEOUTS = 10  # how long a server may send nothing but keep-alives


@dataclass
class _Queue:
    """A server that takes one request at a time is silent towards all the others."""

    last_piece: float = -math.inf  # when it last sent a piece of any of our replies


@cache
def _queue_at(address: str) -> _Queue:
    return _Queue()


class Watchdog:
    """For the requests to one model."""

    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self._settings, self._meter = settings, meter
        usual = _ANTHROPIC_TIMEOUT if settings.host == "api.anthropic.com" else _USUAL_TIMEOUT
        self._timeout = settings.timeout or usual
        self._queue = _queue_at(settings.address)

    def run(
        self,
        request: Callable[[], Awaitable[T]],
        caller: Caller,
        activity: Activity | None = None,
        timeout: float | None = None,
    ) -> T:
        """A request that streams keeps `activity` up to date. Every failure is a ModelError."""
        timeout = timeout or self._timeout
        return run_on_loop(self._watch(request, caller, activity or Activity(), timeout))

    async def _watch(
        self,
        request: Callable[[], Awaitable[T]],
        caller: Caller,
        activity: Activity,
        timeout: float,
    ) -> T:
        task, started = asyncio.create_task(self._classified(request)), time.monotonic()
        queue = self._queue
        try:
            while True:
                polled = time.monotonic()
                await asyncio.wait([task], timeout=POLL_SECONDS)
                if time.monotonic() - polled > _STALL_SECONDS:
                    activity.last_byte = time.monotonic()  # nobody was listening: no silence
                queue.last_piece = max(queue.last_piece, activity.last_piece or -math.inf)
                if task.done():
                    return task.result()
                self._meter.check(caller)
                now = time.monotonic()
                last_piece = activity.last_piece or max(started, queue.last_piece)
                silent = now - max(activity.last_byte, last_piece) > timeout
                if silent or now - last_piece > timeout * _KEEP_ALIVE_TIMEOUTS:
                    waited = timeout if silent else timeout * _KEEP_ALIVE_TIMEOUTS
                    raise Transient(f"nothing came for {waited:g} s (`timeout` under [calls])")
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _classified(self, request: Callable[[], Awaitable[T]]) -> T:
        try:
            return await request()
        except ModelError:
            raise
        except ServerError as error:
            raise classify(self._settings, error) from None
        except Exception as error:  # any error can come of a broken or malformed reply
            cause = summarise(f"{type(error).__name__}: {error}")
            raise Transient(f"a broken reply ({cause})") from None
