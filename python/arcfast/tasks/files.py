"""Reads JSON and JSON Lines within stated limits: gzipped or not, by path or on standard input.

Errors leave it to the caller to name the file.
"""

import gzip
import io
import json
import os
import re
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import numpy as np

from arcfast import _core
from arcfast.errors import InputError
from arcfast.tasks.grids import MAX_SIDE, Grid, parse_grid
from arcfast.text import storable

STDIN = "-"
# All count what is unpacked. A document is held whole, but JSON Lines only a line at a time.
MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_FILE_BYTES = 4 * 2**30
MAX_LINES = 5_000_000

_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_LINES_NAME = re.compile(r"\.(jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_NOT_SPACE = re.compile(r"\S")


Document: TypeAlias = tuple[Any, int | None]
"""A value (an InputError for a line that is not JSON) and its line, or None for a whole file."""


def is_json_name(name: str) -> bool:
    return not name.startswith(".") and bool(_JSON_NAME.search(name))


def stem_of(name: str) -> str:
    """The file's name without its type: `a` for `a.json.gz`."""
    path = Path(name)
    return storable((Path(path.stem) if path.suffix.lower() == ".gz" else path).stem)


def decoded_grid(rows: Any) -> Grid:
    """`parse_grid` for a value from this module, whose 2-D arrays are valid grids already."""
    return rows if type(rows) is np.ndarray and rows.ndim == 2 else parse_grid(rows)


def read_text(name: str) -> str:
    with _opened(name) as file:
        return _read_rest(file, "")


def read_documents(name: str) -> Iterator[Document]:
    """The file's one document or, if each line is one, each in turn."""
    decoder = Decoder()
    with _opened(name) as file:
        lines = _lines(file)
        number, text = next(lines, (1, ""))
        first = decoder.line(text, number)
        named_lines = bool(text and _LINES_NAME.search(name))
        if isinstance(first[0][0], InputError) and (not named_lines or text.strip() in "{["):
            yield _whole(decoder.decode(_read_rest(file, text), number))
        elif (second := next(lines, None)) or named_lines:
            yield from first
            for number, text in chain(filter(None, [second]), lines):
                yield from decoder.line(text, number)
        else:
            yield _whole([value for value, _ in first])


def _whole(values: list[Any]) -> Document:
    return values[0] if len(values) == 1 else values, None


class Decoder:
    """Gives each well-formed grid as an array, which takes a byte a cell."""

    def __init__(self) -> None:
        self._lifted: deque[Any] = deque()
        lifted = map(deque.popleft, repeat(self._lifted))  # so that no Python runs for each grid
        self._json = json.JSONDecoder(
            object_pairs_hook=_without_conflicts, parse_constant=partial(next, lifted)
        )

    def decode(self, text: str, first_line: int = 1) -> list[Any]:
        """The documents in the text: one, unless files were joined."""
        rest, lifted = _core.lift_grids(text, MAX_SIDE)
        self._lifted.clear()
        self._lifted.extend(lifted)
        try:
            try:
                return _each_value(self._json, rest)
            except json.JSONDecodeError:  # again on the text as written, for the error's place
                return _each_value(json.JSONDecoder(object_pairs_hook=len), text)
        except json.JSONDecodeError as error:
            raise InputError(_describe(error, first_line)) from None
        except RecursionError:
            limit = sys.getrecursionlimit()
            raise InputError(f"is nested too deeply (the limit is about {limit} levels)") from None
        except ValueError as error:  # such as a number of thousands of digits
            raise InputError(str(error)) from None

    def line(self, text: str, number: int) -> list[Document]:
        try:
            values = self.decode(text.rstrip(), number)
        except InputError as error:
            values = [InputError(str(error))]
        return list(zip(values, repeat(number)))


def _each_value(decoder: json.JSONDecoder, text: str) -> list[Any]:
    value, end = decoder.raw_decode(text, len(text) - len(text.lstrip()))
    values = [value]
    while end < len(text) and (more := _NOT_SPACE.search(text, end)):
        if more[0] not in "{[":
            raise json.JSONDecodeError("Extra data", text, more.start())
        value, end = decoder.raw_decode(text, more.start())
        values.append(value)
    return values


@contextmanager
def _opened(name: str) -> Iterator[TextIO]:
    """As text, from UTF-8, UTF-16 or UTF-32."""
    try:
        with ExitStack() as stack:
            piped = name == STDIN
            stream: Any = stack.enter_context(open(0 if piped else name, "rb", closefd=not piped))
            if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
                raise _too_large()
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            yield io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]))
    except EOFError:
        raise InputError("is cut short: the gzip data ends unfinished") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"is damaged gzip data: {error}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except UnicodeError as error:
        raise InputError(f"is not JSON in UTF-8 or UTF-16: {error}") from None


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    number = size = 0
    while line := (file.readline(MAX_DOCUMENT_BYTES + 1)):
        number, size = number + 1, size + len(line)
        if len(line) > MAX_DOCUMENT_BYTES or number > MAX_LINES or size > MAX_FILE_BYTES:
            raise _too_large()
        if not line.isspace():
            yield number, line


def _read_rest(file: TextIO, start: str) -> str:
    parts, size = [start], len(start)
    while part := file.read(2**16):  # asking for the limit at once would allocate as much
        parts.append(part)
        if (size := size + len(part)) > MAX_DOCUMENT_BYTES:
            raise _too_large()
    return "".join(parts)


def _too_large() -> InputError:
    return InputError(
        f"is larger, unpacked, than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB, or for JSON Lines "
        f"{MAX_FILE_BYTES >> 30} GiB and {MAX_LINES:,} lines; split it"
    )


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if value is not merged[key] and _spelled(value) != _spelled(merged[key]):
                raise InputError(f"{key!r} appears twice, with different contents")
    return merged


def _spelled(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=np.ndarray.tolist)


def _describe(error: json.JSONDecodeError, first_line: int) -> str:
    if not error.doc.strip():
        return "is empty"
    place = f"line {first_line - 1 + error.lineno}, column {error.colno}"
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return f"is cut short: the JSON ends unfinished at {place}"
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"is not valid JSON at {place}, which reads {found!r}: {error.msg}"
