"""Finds and reads a user's program files."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arcfast.errors import InputError
from arcfast.sandbox.records import MAX_PROGRAM_BYTES

_NOT_THE_USERS = (".", "__pycache__", "__MACOSX", "__init__.py")


class ProgramFiles:
    """The given files and the .py files under the given folders; each is read in its turn."""

    def __init__(self, places: Iterable[Path]) -> None:
        self.paths = _find(places)
        self.on_read: Callable[[str, str], None] = lambda source, path: None

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[str]:
        for path in self.paths:
            source = _read(path)
            self.on_read(source, path)
            yield source


def _find(places: Iterable[Path]) -> list[str]:
    found: list[str] = []
    for place in places:
        if place.suffix.lower() == ".json":
            raise InputError(f"{place} is not a program; give --tasks a folder, or repeat --tasks")
        paths = sorted(_walk(place)) if place.is_dir() else [str(place)]
        if not paths:
            raise InputError(f"{place} holds no .py file")
        found += paths
    for path in found:
        try:
            _check_size(path, os.stat(path).st_size)  # noqa: PTH116 (a Path costs more than the call)
        except OSError as error:
            raise _unreadable(error) from None
    return list(dict.fromkeys(found))


def _read(path: str) -> str:
    """Text in UTF-8, 16 or 32. Other bytes, as in a comment in a legacy encoding, are replaced."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            data = file.read(MAX_PROGRAM_BYTES + 1)
    except OSError as error:
        raise _unreadable(error) from None
    _check_size(path, len(data))  # a pipe's size is not known beforehand
    return data.decode(json.detect_encoding(data), errors="replace")


def _walk(folder: Path) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise _unreadable(error)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(_NOT_THE_USERS)]
        for name in names:
            if name.lower().endswith(".py") and not name.startswith(_NOT_THE_USERS):
                yield f"{parent}{os.sep}{name}"


def _check_size(path: str, size: int) -> None:
    if size > MAX_PROGRAM_BYTES:
        raise InputError(
            f"{path} is larger than a program's limit of {MAX_PROGRAM_BYTES >> 20} MiB"
        )


def _unreadable(error: OSError) -> InputError:
    return InputError(f"{error.filename} cannot be read: {error.strerror}")
