"""A worker's connection to the caller, and the stream that `print` writes to."""

import io
import os
import pickle
from typing import Any

from arcfast import _core
from arcfast.sandbox.records import LINGER_MICROSECONDS, PRINTED, note

# The caller sleeps until it is woken, since waking it for each result would cost more than a
# short program. It is also woken before the pipe can fill, even one of the least usual size.
_WAKE_BYTES = 32 << 10


class Channel:
    def __init__(self, control: int, results: int) -> None:
        self._control, self._results = control, results
        self._requests = open(control, "rb", closefd=False)  # noqa: SIM115
        self._unannounced, self._linger = 0, False

    def receive(self) -> Any:
        if self._linger:
            _core.linger(self._control, LINGER_MICROSECONDS)
        request, self._linger = pickle.load(self._requests)
        return request

    def send(self, records: bytes) -> None:
        self._unannounced += len(records)
        if self._unannounced > _WAKE_BYTES:
            self.wake_caller()
        os.write(self._results, records)

    def wake_caller(self) -> None:
        self._unannounced = 0
        os.write(self._control, b"\0")


class Printout(io.TextIOBase):
    """Keeps the start and the end of what is printed. The start is sent at once, so that it
    survives a timeout or a crash."""

    def __init__(self) -> None:
        self.begin(None, 0)

    def begin(self, channel: Channel | None, characters: int) -> None:
        """With no channel, everything is discarded."""
        self._channel, self._characters, self.kept = channel, characters, bool(channel)
        self._tail_size = characters // 3  # the start says more, as a rule
        self._room, self._tail, self._after_head = characters - self._tail_size, "", 0

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self._channel:
            if head := text[: self._room]:
                self._room -= len(head)
                self._channel.send(note(PRINTED, head))
            if rest := len(text) - len(head):
                self._after_head += rest
                self._tail = (self._tail + text[-min(rest, self._tail_size) :])[-self._tail_size :]
        return len(text)

    def finish(self) -> None:
        """Sends the end, and starts again."""
        if self._channel and self._tail:
            dropped = self._after_head - len(self._tail)
            notice = f"{dropped:,} characters left out; the limit is {self._characters:,}"
            gap = f"\n[... {notice} ...]\n" if dropped else ""
            self._channel.send(note(PRINTED, gap + self._tail))
        self.begin(self._channel, self._characters)

    def close(self) -> None:
        """It stays open for the next program."""


printout = Printout()
