"""Writes a file whole or not at all, and says in plain words why it could not."""

import errno
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from arcfast.errors import ArcfastError

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


class StorageError(ArcfastError):
    """A file cannot be written. What was stored before is intact."""

    def __init__(self, path: Path | str, cause: OSError | sqlite3.Error) -> None:
        if isinstance(cause, OSError):
            full, read_only = cause.errno in _FULL, cause.errno in _READ_ONLY
        else:
            name = getattr(cause, "sqlite_errorname", "")
            full = name.startswith(("SQLITE_FULL", "SQLITE_IOERR"))
            read_only = name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
        advice = ""
        if full:
            advice = ". If the disk is full, free some space and repeat the command"
        elif read_only:
            advice = ". It or its folder is read-only; make it writable, or use another --out"
        super().__init__(f"cannot write {path}: {getattr(cause, 'strerror', cause)}{advice}")


def replace_file(
    path: Path | str, text: str, *, flush: bool = False, draft: Path | None = None
) -> None:
    """Readers see the old file or the new one. With `flush`, that holds after a power cut too."""
    # By default the draft is this process's own, since another may be writing the same file.
    draft = draft or Path(path).parent / f".draft-{os.getpid()}"
    try:
        with draft.open("wb") as file:
            file.write(text.encode())
            if flush:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)  # noqa: PTH105 (which would make a Path)
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise StorageError(path, error) from None
        raise
