"""What passes between the caller and a worker, and its limits.

A worker answers in records: bounded raw bytes, which the caller checks before it believes them.
"""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcfast import _core
from arcfast.errors import InputError

MAX_ERROR_BYTES = 2048
MAX_PROGRAM_BYTES = 1 << 20
MAX_NOTE_BYTES = 8 << 20
PRINTED_CHARACTERS = 2000  # kept of what one call prints
OUTPUT_CHARACTERS = 7000  # kept of what one cell prints: room to show three grids of 30x30
MOST_PICTURES = 8  # from one cell
ATTEMPTS = (1, 2)  # the numbers that `submit` takes
LINGER_MICROSECONDS = 150  # that each side busy-waits for the other, around a single task
PIPE_BYTES = 256 << 10  # room for most batches, so that the worker need not wait for the caller

CUT_SHORT = "cut short: the time ran out"  # the error of a program or cell that was cancelled

# Kind, height, width, bytes that follow, and the call's start and duration in nanoseconds.
# cpp/bindings/sandbox_records.cpp has the same layout, and the order of Outcome's fields.
HEADER = struct.Struct("<BBBIQQ")
# The first two are outcomes, and the rest notes. NEEDS_FORK stands in place of a task's outcomes.
GRID, ERROR, NEEDS_FORK, PRINTED = range(1, 5)
# From an interpreter. A picture's grid follows its note. A submission's note has the attempt's
# digit and the source, and an outcome for each input follows it. DONE has the searches' work.
# After SEARCH, the worker waits for a permit, and is then sent the seconds that it has left.
PICTURE, SUBMISSION, SEARCH, SEARCHED, FAILURE, OUT_OF_MEMORY, REPLAY_LOG, DONE = range(5, 13)

# A grid for a worker: its shape, the type of its cells, and their bytes.
PackedGrid = tuple[tuple[int, ...], str, bytes]


class Outcome(NamedTuple):
    """What one program made of one grid. Exactly one of `grid` and `error` is None."""

    grid: NDArray[np.uint8] | None
    error: str | None
    timed_out: bool
    seconds: float  # on a program's first grid, this includes compiling and loading it
    started: float  # by time.time()
    cut_short: bool = False  # the caller's time ran out, which says nothing of the program
    printed: str = ""  # if it was asked for


class Note(NamedTuple):
    kind: int
    text: str


def pack_input(grid: ArrayLike) -> PackedGrid:
    try:
        array = np.asarray(grid)
    except ValueError:
        raise InputError("a grid's rows must be equally long") from None
    if array.ndim != 2 or array.dtype.kind not in "biu":
        raise InputError(f"a grid must be 2-D and of integers, not {array.ndim}-D {array.dtype}")
    if not array.dtype.isnative:
        array = array.astype(np.int64)
    return array.shape, array.dtype.char, array.tobytes()


def note(kind: int, text: str = "") -> bytes:
    payload = text.encode(errors="backslashreplace")
    return HEADER.pack(kind, 0, 0, len(payload), 0, 0) + payload


class Reader:
    """Turns one worker's bytes into records. Those before garbled bytes still count."""

    def __init__(self) -> None:
        self.pending = b""

    def feed(self, chunk: memoryview) -> list[Outcome | Note | None]:
        """The records that the chunk completes. None stands for garbled bytes, and is the last."""
        records: list[Outcome | Note | None] = []
        data, at = self.pending + chunk, 0
        while (at := _core.read_grids(data, at, Outcome, records)) + HEADER.size <= len(data):
            kind, _, _, size, started, duration = HEADER.unpack_from(data, at)
            body = at + HEADER.size
            if not GRID <= kind <= DONE or size > MAX_NOTE_BYTES:
                return [*records, None]
            if body + size > len(data):
                break
            at = body + size
            text = data[body:at].decode(errors="replace")
            if kind == ERROR and 0 < size <= MAX_ERROR_BYTES:
                records.append(Outcome(None, text, False, duration / 1e9, started / 1e9))
            elif kind in (GRID, ERROR):
                return [*records, None]
            else:
                records.append(Note(kind, text))
        self.pending = data[at:]
        return records
