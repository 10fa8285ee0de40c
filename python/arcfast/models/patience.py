"""Waiting for a server: bounded retries, and waits that end when the caller gives up."""

import asyncio
import math
import os
import random
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from arcfast.models import faults
from arcfast.models.attempt import Pulse
from arcfast.models.errors import (
    CallFailed,
    ModelError,
    RunStopped,
    ServerError,
    Transient,
    Unreachable,
)
from arcfast.models.exchange import Caller
from arcfast.models.meter import POLL_SECONDS, SpendMeter
from arcfast.models.settings import ModelSettings

T = TypeVar("T")

_LONGEST_PAUSE = 60.0  # also when a server asks for more
_USUAL_TIMEOUT = 3600  # a model may think, or read a long prompt, without a sound
_ANTHROPIC_TIMEOUT = 300  # it sends pings while the model thinks
_HELD_UP_SECONDS = 4 * POLL_SECONDS  # as when an SDK loads a part, or the process is suspended
_KEEP_ALIVE_TIMEOUTS = 10  # how long a server may send nothing but signs of life


@dataclass
class _Queue:
    """A server that takes one request at a time is silent towards all the others."""

    advanced: float = -math.inf  # when it last worked on any of our requests


@cache
def _queue_at(address: str) -> _Queue:
    return _Queue()


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """Requests run on a loop, since only there can one be hung up on while it is silent."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="arcfast-models", daemon=True).start()
    return loop


_STARTING = threading.Lock()


def complete(work: Coroutine[Any, Any, T]) -> T:
    with _STARTING:
        loop = _event_loop(os.getpid())  # a fork has none of its parent's threads
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return future.result()
    finally:
        future.cancel()  # for Ctrl-C


class Patience:
    """How long one model's server is waited for."""

    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self._settings, self._meter = settings, meter
        usual = _ANTHROPIC_TIMEOUT if settings.host == "api.anthropic.com" else _USUAL_TIMEOUT
        self._timeout = settings.timeout or usual
        self._queue = _queue_at(settings.address)
        self._reached = False

    def get(
        self, request: Callable[[], Awaitable[T]], caller: Caller, timeout: float | None = None
    ) -> T:
        """`retry` and `run` together, for a request that costs nothing."""
        return self.retry(lambda: self.run(request, Pulse(), caller, timeout), caller)

    def retry(self, attempt: Callable[[], T], caller: Caller) -> T:
        """Repeats an attempt after passing failures. A fatal one stops the run's other calls."""
        try:
            return self._retry(attempt, caller)
        except RunStopped as failure:
            self._meter.stop(failure)
            raise

    def run(
        self,
        request: Callable[[], Awaitable[T]],
        pulse: Pulse,
        caller: Caller,
        timeout: float | None = None,
    ) -> T:
        """Hangs up, before it raises, if the caller gives up or the server falls silent."""
        return complete(self._watch(request, pulse, caller, timeout or self._timeout))

    async def _watch(
        self, request: Callable[[], Awaitable[T]], pulse: Pulse, caller: Caller, timeout: float
    ) -> T:
        task, started = asyncio.create_task(self._translated(request)), time.monotonic()
        try:
            while True:
                polled = time.monotonic()
                await asyncio.wait([task], timeout=POLL_SECONDS)
                if time.monotonic() - polled > _HELD_UP_SECONDS:
                    pulse.heard = time.monotonic()  # nobody was listening, so it was no silence
                self._queue.advanced = max(self._queue.advanced, pulse.advanced or -math.inf)
                if task.done():
                    return task.result()
                self._meter.check(caller)
                now, advanced = (
                    time.monotonic(),
                    pulse.advanced or max(started, self._queue.advanced),
                )
                silent = now - max(pulse.heard, advanced) > timeout
                if silent or now - advanced > timeout * _KEEP_ALIVE_TIMEOUTS:
                    waited = timeout if silent else timeout * _KEEP_ALIVE_TIMEOUTS
                    raise Transient(f"nothing came for {waited:g} s (`timeout` under [calls])")
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _translated(self, request: Callable[[], Awaitable[T]]) -> T:
        try:
            return await request()
        except ModelError:
            raise
        except ServerError as error:
            raise faults.interpret(self._settings, error) from None
        except Exception as error:  # any error can come of a broken or malformed reply
            cause = faults.summarise(f"{type(error).__name__}: {error}")
            raise Transient(f"a broken reply ({cause})") from None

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
