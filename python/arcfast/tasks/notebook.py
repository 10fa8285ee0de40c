"""Draws tasks and attempts as HTML, for a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from itertools import zip_longest

import numpy as np

from arcfast.tasks.grids import Answers, Grid
from arcfast.tasks.picture import (
    MOST_ROWS,
    PALETTE,
    Drawable,
    Panel,
    Row,
    attempt_panels,
    example_rows,
    question_rows,
)
from arcfast.text import printable

# In pixels. The largest grid is drawn about this long, within the limits on a cell.
_GRID_EXTENT = 180
_SMALLEST_CELL, _LARGEST_CELL = 4, 16


def task_html(puzzle: Drawable, answers: Answers = ()) -> str:
    return _html(puzzle.id, example_rows(puzzle), question_rows(puzzle, answers))


def attempts_html(
    title: str, attempts: Sequence[Sequence[Grid]], source: str, answers: Answers = ()
) -> str:
    """With each answer that is known, and the cells that differ from it crossed."""
    rows = []
    for number, (pair, answer) in enumerate(zip_longest(attempts, answers), start=1):
        known = [] if answer is None else [Panel("answer", answer)]
        rows.append(Row(f"Test {number}", known + attempt_panels(pair, answer)))
    return f"{_html(title, rows)}<pre>{escape(printable(source))}</pre>"


def _html(title: str, *kinds: Sequence[Row]) -> str:
    rows = [row for kind in kinds for row in kind[:MOST_ROWS]]
    if undrawn := sum(map(len, kinds)) - len(rows):
        title += f" ({undrawn:,} more pairs are not drawn)"
    longest = max(max(panel.grid.shape) for row in rows for panel in row.panels)
    cell = min(_LARGEST_CELL, max(_SMALLEST_CELL, _GRID_EXTENT // longest))
    groups = "".join(
        '<div style="display:inline-block;vertical-align:top;margin:0 24px 12px 0">'
        f"<div>{row.title}</div>{''.join(_figure(panel, cell) for panel in row.panels)}</div>"
        for row in rows
    )
    return f"<div><p><b>{escape(printable(title))}</b></p>{groups}</div>"


def _figure(panel: Panel, cell: int) -> str:
    """An image rather than inline SVG, which Jupyter strips from a notebook it does not trust."""
    height, width = panel.grid.shape
    caption = f"{panel.caption} {height}x{width}"
    if panel.target is not None:
        caption += f", {panel.judgement}"
    image = b64encode(_svg(panel, cell).encode()).decode()
    return (
        '<div style="display:inline-block;vertical-align:top;margin-right:8px">'
        f'<img alt="{caption}" src="data:image/svg+xml;base64,{image}">'
        f"<div><small>{caption}</small></div></div>"
    )


def _svg(panel: Panel, cell: int) -> str:
    grid = panel.grid
    height, width = (side * cell + 1 for side in grid.shape)
    square = f"h{cell - 1}v{cell - 1}h{1 - cell}z"
    paths = "".join(
        f'<path fill="{color}" d="{"".join(f"M{x} {y}{square}" for y, x in corners)}"/>'
        for value, color in enumerate(PALETTE)
        if (corners := (np.argwhere(grid == value) * cell + 1).tolist())
    )
    if corners := (np.argwhere(panel.wrong_cells) * cell + 1).tolist():
        side = cell - 1
        crosses = "".join(f"M{x} {y}l{side} {side}m0 {-side}l{-side} {side}" for y, x in corners)
        # White on black shows on any colour.
        paths += f'<path stroke="#000" stroke-width="{cell / 5}" d="{crosses}"/>'
        paths += f'<path stroke="#fff" stroke-width="{cell / 10}" d="{crosses}"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="100%" height="100%" fill="#555"/>{paths}</svg>'
    )
