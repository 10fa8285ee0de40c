"""Grids as a model sees them: as numbered text, and as PNG pictures."""

import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcfast.tasks.picture import PALETTE

# Models do best at this size, with no grid lines or legend (Tufa Labs, ARC Prize 2026).
_PIXELS_A_CELL = 4


def grid_text(grid: NDArray[Any]) -> str:
    """Rows are numbered on the left, and columns above; a long number reads downwards."""
    form = {"U": "", "f": "g"}.get(grid.dtype.kind, "d")  # cells may be marks such as "."
    rows = [[format(value, form) for value in row] for row in grid.tolist()]
    height, width = grid.shape
    cell, margin = max(len(text) for row in rows for text in row), len(str(height - 1))
    digits = len(str(width - 1))
    numbers = [f"{column:{digits}}" for column in range(width)]
    header = [numbers] if digits <= cell else zip(*numbers, strict=True)
    lines = [(" " * (margin + 1), texts) for texts in header]
    lines += [(f"{number:{margin}}|", row) for number, row in enumerate(rows)]
    return "\n".join(" ".join([label, *(t.rjust(cell) for t in texts)]) for label, texts in lines)


def png(grid: NDArray[Any]) -> bytes:
    pixels = grid.astype(np.uint8).repeat(_PIXELS_A_CELL, 0).repeat(_PIXELS_A_CELL, 1)
    height, width = pixels.shape
    colors = np.frombuffer(bytes.fromhex("".join(PALETTE).replace("#", "")), "V3")
    lines = b"".join(b"\0" + row.tobytes() for row in colors[pixels])  # 0: no filter
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),  # 8-bit RGB
        b"IDAT" + zlib.compress(lines),
        b"IEND",
    )
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
