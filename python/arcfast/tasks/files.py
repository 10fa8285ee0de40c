"""Reads JSON and JSON Lines within stated limits: gzipped or not, by path or on standard input.

Errors leave it to the caller to name the file.
"""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from arcfast.errors import InputError
from arcfast.tasks.decoder import Decoder, Document
from arcfast.text import storable

STDIN = "-"
# All count what is unpacked. A document is held whole, but JSON Lines only a line at a time.
MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_FILE_BYTES = 4 * 2**30
MAX_LINES = 5_000_000

_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_LINES_NAME = re.compile(r"\.(jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
_GZIP_MAGIC = b"\x1f\x8b"
# What Kaggle and Hugging Face hand out, by a file's first bytes.
_OTHER_FORMATS = {
    b"PK\x03\x04": "is a zip archive; unzip it and name the folder",
    b"PAR1": "is a Parquet file; convert it to JSON Lines, as with "
    "pandas.read_parquet(FILE).to_json('tasks.jsonl', orient='records', lines=True)",
}


def is_json_name(name: str) -> bool:
    return not name.startswith(".") and bool(_JSON_NAME.search(name))


def stem_of(name: str) -> str:
    """The file's name without its type: `a` for `a.json.gz`."""
    path = Path(name)
    return storable((Path(path.stem) if path.suffix.lower() == ".gz" else path).stem)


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
        # A first line that is not JSON by itself begins one document of many lines.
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


@contextmanager
def _opened(name: str) -> Iterator[TextIO]:
    """As text, from UTF-8, UTF-16 or UTF-32."""
    try:
        with ExitStack() as stack:
            piped = name == STDIN
            stream: Any = stack.enter_context(open(0 if piped else name, "rb", closefd=not piped))
            if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
                raise _too_large()
            if advice := _OTHER_FORMATS.get(stream.peek(4)[:4]):
                raise InputError(advice)
            if stream.peek(2).startswith(_GZIP_MAGIC):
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
