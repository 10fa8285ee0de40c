"""Reads an answer as JSON objects: from server-sent events, JSON lines or one whole document.

Servers do not always answer in the form that was asked for, so the lines themselves decide.
"""

import json
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

from arcfast.models.errors import Malformed, ServerError, Transient
from arcfast.models.exchange import Exchange
from arcfast.models.transport.remedies import summarise

Event = dict[str, Any]
Reader = Callable[[Event], bool | None]  # gives True at the reply's end

DONE: Event = {"done": "[DONE]"}  # stands for the line that ends OpenAI's streams

_LONGEST_EVENT = 16 << 20  # bytes; a whole reply takes a few million
_LONGEST_DOCUMENT = 256 << 20  # a batch of embeddings takes tens of millions
_BYTES_PER_TOKEN = 2048  # with an event's wrapping; more is a stream that only repeats itself
_QUOTED_CHARACTERS = 80
_IGNORED = (b":", b"event:", b"id:", b"retry:")


async def read_reply(chunks: AsyncIterator[bytes], exchange: Exchange, reader: Reader) -> None:
    """Stops at the reply's end, or once it is past its limit."""
    parser, left = _Parser(_LONGEST_EVENT), _LONGEST_EVENT + _BYTES_PER_TOKEN * exchange.max_tokens

    def ends(event: Event) -> bool:
        exchange.on_begun()
        if _is_error(event):
            raise ServerError(200, event.get("error") or event)
        return bool(reader(event)) or exchange.overran

    async for chunk in chunks:
        exchange.activity.last_byte = time.monotonic()
        if any(map(ends, parser.feed(chunk))):
            return
        if (left := left - len(chunk)) < 0:
            raise Transient("the reply went on without saying anything")
    any(map(ends, parser.end()))


async def read_document(chunks: AsyncIterator[bytes]) -> Event:
    """A bare list comes as {"data": list}."""
    parser, events = _Parser(_LONGEST_DOCUMENT), []
    async for chunk in chunks:
        if events := parser.feed(chunk):
            break
    if not (events := events or parser.end()):
        raise Malformed("an empty answer")
    if _is_error(events[0]):
        raise ServerError(200, events[0])
    return events[0]


def _is_error(event: Event) -> bool:
    return bool(event.get("error")) or "error" in (event.get("type"), event.get("object"))


class _Parser:
    def __init__(self, longest: int) -> None:
        self._longest, self._line = longest, bytearray()
        self._document = bytearray()  # lines that are not yet a whole object
        self._in_event = False

    def feed(self, chunk: bytes) -> list[Event]:
        *ended, rest = chunk.split(b"\n")
        events = []
        for piece in ended:
            line, self._line = bytes(self._line + piece).strip(), bytearray()
            events += self._take(line)
        self._line += rest
        if len(self._line) + len(self._document) > self._longest:
            raise Transient("a line of the reply never ended")
        return events

    def end(self) -> list[Event]:
        events = self.feed(b"\n")
        return events + self._parse() if self._document else events

    def _take(self, line: bytes) -> list[Event]:
        if not line:
            return self._parse() if self._in_event and self._document else []
        if line.startswith(_IGNORED):
            return []
        if line.startswith(b"data:"):
            line, self._in_event = line.removeprefix(b"data:").strip(), True
        elif line.startswith(b"error:"):  # older llama.cpp
            line = b'{"error":%b}' % line.removeprefix(b"error:")
        if line == b"[DONE]":
            return [DONE]
        first = not self._document
        self._document += line
        try:
            return self._parse() if first and line else []
        except Malformed:
            return []

    def _parse(self) -> list[Event]:
        text = self._document.decode(errors="replace")
        try:
            value = json.loads(text)
        except ValueError:
            raise Malformed(
                f"an answer that is not JSON ({summarise(text[:_QUOTED_CHARACTERS])})"
            ) from None
        self._document.clear()
        return [value if isinstance(value, dict) else {"data": value}]
