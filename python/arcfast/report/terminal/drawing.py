"""Draws grids: in colour on a terminal, and as digits anywhere else."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from arcfast.tasks import Grid
from arcfast.tasks.picture import DARK_COLORS, PALETTE, Panel, Row

_GAP = 3  # columns between grids
_WHITE, _GREY = "#ffffff", "#555555"

# Gives text in an ink and on a background; either may be None.
Paint = Callable[[str, str | None, str | None], str]


class _Block(NamedTuple):
    """Lines that all take `width` columns."""

    width: int
    lines: list[str]


def draw(rows: Sequence[Row], digits: bool = False) -> str:
    """For standard output. Colour cells carry their digits only on request."""
    columns, paint = shutil.get_terminal_size().columns, _painter()
    widest = max(sum(2 * p.grid.shape[1] + _GAP for p in row.panels[:2]) for row in rows) - _GAP
    blocks = []
    for row in rows:
        if paint and widest > columns and not digits and "utf" in sys.stdout.encoding.lower():
            panels = [block for panel in row.panels for block in _compact(panel, paint)]
        else:
            panels = [_full(panel, paint, digits) for panel in row.panels]
        blocks.append("\n".join([row.title, *_flow(panels, columns)]))
    return "\n".join(blocks)


def _painter() -> Paint | None:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return None
    from rich.color import ColorSystem
    from rich.console import Console
    from rich.style import Style

    if (claimed := Console().color_system) is None:
        return None
    # Sixteen colours cannot tell ARC's ten apart, and a terminal that claims so few has more.
    system = ColorSystem.TRUECOLOR if claimed == "truecolor" else ColorSystem.EIGHT_BIT
    return lambda text, ink, paper: Style.parse(
        f"{ink or 'default'} on {paper or 'default'}"
    ).render(text, color_system=system)


def _captions(panel: Panel) -> list[str]:
    height, width = panel.grid.shape
    judgement = panel.judgement + " (*)" * bool(panel.wrong_cells.any())
    return list(filter(None, [f"{panel.caption} {height}x{width}", judgement, panel.remark]))


def _full(panel: Panel, paint: Paint | None, digits: bool) -> _Block:
    """Two columns a cell; the second holds the mark of a wrong cell."""

    def cell(value: int, wrong: int) -> str:
        mark = "*" if wrong else " "
        if not paint:
            return f"{value}{mark}"
        if not (value or digits or wrong):
            return paint(". ", _GREY, PALETTE[0])  # or a dark terminal would hide the grid's edge
        ink = _WHITE if value in DARK_COLORS else PALETTE[0]
        return paint(f"{value if digits else ' '}{mark}", ink, PALETTE[value])

    pairs = zip(panel.grid.tolist(), panel.wrong_cells.tolist(), strict=True)
    lines = ["".join(map(cell, values, wrong)) for values, wrong in pairs]
    return _captioned(_Block(2 * panel.grid.shape[1], lines), _captions(panel))


def _compact(panel: Panel, paint: Paint) -> Iterator[_Block]:
    """Half a character a cell. With no room for marks, they get a picture of their own."""
    captions, wrong = _captions(panel), panel.wrong_cells
    if wrong.any():
        yield _captioned(_halves(panel.grid, PALETTE, paint), [captions[0], *captions[2:]])
        yield _captioned(_halves(wrong, (_GREY, _WHITE), paint), [f"{wrong.sum()} wrong"])
    else:
        yield _captioned(_halves(panel.grid, PALETTE, paint), captions)


def _halves(grid: Grid, palette: Sequence[str], paint: Paint) -> _Block:
    colors = [[palette[value] for value in row] for row in grid.tolist()]
    lines = [
        "".join(paint("▀", above, below) for above, below in zip_longest(upper, lower))
        for upper, lower in zip_longest(colors[::2], colors[1::2], fillvalue=())
    ]
    return _Block(grid.shape[1], lines)


def _captioned(block: _Block, captions: Sequence[str]) -> _Block:
    width = max(block.width, *map(len, captions))
    padded = [line + " " * (width - block.width) for line in block.lines]
    return _Block(width, [*padded, *(caption.ljust(width) for caption in captions)])


def _flow(blocks: Sequence[_Block], columns: int) -> Iterator[str]:
    """Sets blocks side by side, and starts a new band when the next does not fit."""
    bands: list[list[_Block]] = []
    for block in blocks:
        if bands and sum(other.width + _GAP for other in bands[-1]) + block.width <= columns:
            bands[-1].append(block)
        else:
            bands.append([block])
    for band in bands:
        for parts in zip_longest(*(block.lines for block in band), fillvalue=""):
            cells = (part or " " * block.width for part, block in zip(parts, band, strict=True))
            yield (" " * _GAP).join(cells).rstrip()
        yield ""
