"""Records where the time goes, for `--profile`. While nothing listens, a span costs one call."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple, TypeVar

T = TypeVar("T")

Category = Literal[
    "model", "sandbox", "program", "fitness", "embedding", "index", "store", "search"
]


class Span(NamedTuple):
    category: Category
    name: str  # for a program, its source
    start: float  # by the wall clock, which processes and machines share
    seconds: float
    own_seconds: float  # without the spans inside it
    process: int
    thread: int


class _Thread(threading.local):
    covered = 0.0  # seconds inside this thread's finished spans


_thread = _Thread()
_listener: Callable[[Span], None] | None = None
# A cluster's worker runs several jobs at once, and each job returns its own spans.
_collector: ContextVar[Callable[[Span], None] | None] = ContextVar("collector", default=None)
_NOTHING = nullcontext()


def span(category: Category, name: str = "") -> AbstractContextManager[None]:
    """Times a `with` block. Spans may nest."""
    return _timed(category, name) if _collector.get() or _listener else _NOTHING


def record(category: Category, name: str, start: float, seconds: float, inner: float = 0) -> None:
    """Adds a span that was timed by other means. `inner` is the seconds of the spans inside it."""
    if listener := _collector.get() or _listener:
        own = max(0.0, seconds - inner)
        _thread.covered += own
        listener(Span(category, name, start, seconds, own, os.getpid(), threading.get_native_id()))


def is_recording() -> bool:
    return bool(_collector.get() or _listener)


@contextmanager
def recording(listener: Callable[[Span], None]) -> Iterator[None]:
    """Gives the listener every span of this process, in the thread that made it."""
    global _listener
    previous, _listener = _listener, listener
    try:
        yield
    finally:
        _listener = previous


def collect(job: Callable[..., T], *arguments: Any) -> tuple[T, list[Span]]:
    """For a worker process: the job's value and its spans, which the caller passes to `adopt`."""
    spans: list[Span] = []
    token = _collector.set(spans.append)
    try:
        return job(*arguments), spans
    finally:
        _collector.reset(token)


def adopt(spans: Iterable[Span]) -> None:
    """Passes on spans that another process collected."""
    if listener := _listener:
        for each in spans:
            listener(each)


@contextmanager
def _timed(category: Category, name: str) -> Iterator[None]:
    start, covered = time.time(), _thread.covered
    try:
        yield
    finally:
        record(category, name, start, time.time() - start, _thread.covered - covered)
