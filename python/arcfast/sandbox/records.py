"""What a worker sends back: bounded raw bytes, which the caller checks before it believes them."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_SIDE = 30
MAX_ERROR_BYTES = 2048
PIPE_BYTES = 256 << 10  # room for most batches, so that the worker need not wait for the caller

# Kind, height, width, bytes that follow, and the call's start and duration in nanoseconds.
HEADER = struct.Struct("<BBBHQQ")
GRID, ERROR, ALONE = 1, 2, 3
# Sent before a program that could change the worker: nothing after its results is to be trusted.
GOING_ALONE = HEADER.pack(ALONE, 0, 0, 0, 0, 0)

_COLORS = bytes(range(10))


class Outcome(NamedTuple):
    """What one program made of one grid. Exactly one of `grid` and `error` is None."""

    grid: NDArray[np.uint8] | None
    error: str | None
    timed_out: bool
    seconds: float  # on a program's first grid, this includes compiling and loading it
    started: float  # by time.time()
    cut_short: bool = False  # the caller's time ran out, which says nothing of the program


class Garbled(Exception):
    """The bytes are not a record that a worker would write."""


class Reader:
    """Turns one worker's bytes into outcomes, for a job whose programs have `per_program` each."""

    def __init__(self, outcomes: list[Outcome], per_program: int, total: int) -> None:
        self._outcomes, self._per_program = outcomes, per_program
        self._pending = b""
        self.end = total  # how many outcomes there will be when this worker has no more to give
        self.alone = False

    def feed(self, chunk: bytes) -> None:
        outcomes, unpack, header_size = self._outcomes, HEADER.unpack_from, HEADER.size
        data, at = self._pending + chunk, 0
        while len(outcomes) < self.end and (body := at + header_size) <= len(data):
            kind, height, width, size, started, duration = unpack(data, at)
            if size > MAX_ERROR_BYTES:
                raise Garbled
            if body + size > len(data):
                break
            at = body + size
            payload = data[body:at]
            grid = error = None
            if kind == GRID and 0 < size == height * width and height <= MAX_SIDE >= width:
                if payload.translate(None, _COLORS):
                    raise Garbled
                grid = np.ndarray((height, width), np.uint8, payload)
            elif kind == ERROR and size:
                error = payload.decode(errors="replace")
            elif kind == ALONE and not self.alone:
                self.alone = True
                self.end = (len(outcomes) // self._per_program + 1) * self._per_program
                continue
            else:
                raise Garbled
            # Outcome's own constructor is Python, and would double the cost of a record.
            fields = (grid, error, False, duration / 1e9, started / 1e9, False)
            outcomes.append(tuple.__new__(Outcome, fields))
        self._pending = data[at:]
