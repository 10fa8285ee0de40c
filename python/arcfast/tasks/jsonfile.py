"""Reads a JSON file within stated limits."""

import json
import sys
from pathlib import Path
from typing import Any

from arcfast.errors import InputError

MAX_FILE_BYTES = 256 * 2**20


def read_json(path: Path) -> Any:
    """The document in a UTF-8, UTF-16 or UTF-32 file. Errors leave it to the caller to name it."""
    try:
        return json.loads(_read_bytes(path), object_pairs_hook=_without_conflicts)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(_describe(error)) from None
    except RecursionError:
        limit = sys.getrecursionlimit()
        raise InputError(f"is nested too deeply (the limit is about {limit} levels)") from None
    except ValueError as error:
        raise InputError(f"is not JSON in UTF-8 or UTF-16: {error}") from None


def _read_bytes(path: Path) -> bytes:
    size = path.stat().st_size
    if size <= MAX_FILE_BYTES:
        with path.open("rb") as file:
            data = file.read(size or MAX_FILE_BYTES + 1)  # a pipe's size is 0
        if len(data) <= MAX_FILE_BYTES:
            return data
    raise InputError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB; split it")


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if value != merged[key]:
                raise InputError(f"{key!r} appears twice, with different contents")
    return merged


def _describe(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "is empty"
    place = f"line {error.lineno}, column {error.colno}"
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return f"is cut short: the JSON ends unfinished at {place}"
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"is not valid JSON at {place}, which reads {found!r}: {error.msg}"
