"""Writes spans as they come, in the Trace Event format that Perfetto and Chrome open."""

import json
import os
from pathlib import Path
from typing import Any

from arcfast.errors import ArcfastError, InputError
from arcfast.timing import Span

MOST_EVENTS = 500_000  # about 50 MB


class Trace:
    def __init__(self, path: Path, origin: float) -> None:
        self.path, self._origin = path, origin
        self.events = self.dropped = 0
        self._failure: OSError | None = None
        self._tracks: dict[tuple[int, int, bool], int] = {}
        try:
            self._file = path.open("w", encoding="ascii")
        except OSError as error:
            raise InputError(f"cannot write the trace {path}: {error.strerror}") from None
        self._write('{"traceEvents":[\n' + _naming("process", "arcfast", os.getpid()))

    def add(self, span: Span, name: str) -> None:
        if self.events == MOST_EVENTS:
            self.dropped += 1
            return
        self.events += 1
        self._write(
            f',\n{{"name":{json.dumps(name)},"cat":"{span.category}","ph":"X",'
            f'"ts":{(span.start - self._origin) * 1e6:.1f},"dur":{span.seconds * 1e6:.1f},'
            f'"pid":{span.process},"tid":{self._track(span)}}}'
        )

    def close(self) -> None:
        try:
            with self._file:
                self._file.write("\n]}\n")
        except OSError as error:
            self._failure = error
        if self._failure:
            raise ArcfastError(f"the trace {self.path} is incomplete: {self._failure.strerror}")

    def _track(self, span: Span) -> int:
        """Programs get a track beside that of the thread that waited for them."""
        key = (span.process, span.thread, span.category == "program")
        if key not in self._tracks:
            self._tracks[key] = track = len(self._tracks) + 1
            name = f"{'programs of ' * key[2]}thread {span.thread}"
            self._write(",\n" + _naming("thread", name, span.process, tid=track))
        return self._tracks[key]

    def _write(self, text: str) -> None:
        try:
            self._file.write(text)
        except OSError as error:  # told at the end: a full disk must not fail the work being timed
            self._failure = error


def _naming(kind: str, name: str, process: int, **more: Any) -> str:
    return json.dumps(
        {"name": f"{kind}_name", "ph": "M", "pid": process, "args": {"name": name}} | more
    )
