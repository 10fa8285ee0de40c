"""Two ways to make a future, for work that no executor owns."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Runs `work` on a daemon thread, so that a call that hangs cannot keep the process alive."""
    future: Future[T] = Future()
    threading.Thread(target=_settle, args=(future, work), daemon=True).start()
    return future


def then(source: Future[T], convert: Callable[[T], U]) -> Future[U]:
    """The future of `convert(source.result())`."""
    future: Future[U] = Future()
    source.add_done_callback(lambda done: _settle(future, lambda: convert(done.result())))
    return future


def _settle(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
