"""The event loop that all requests run on: only there can a silent one be hung up on."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_STARTING = threading.Lock()


def run_on_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Waits for its result in the calling thread."""
    with _STARTING:
        loop = _event_loop(os.getpid())  # a fork has none of its parent's threads
    future = asyncio.run_coroutine_threadsafe(coroutine, loop)
    try:
        return future.result()
    finally:
        future.cancel()  # for Ctrl-C


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="arcfast-models", daemon=True).start()
    return loop
