"""Rows of captioned grids, and how a notebook draws them."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from arcfast.tasks.task import Answers, Grid, Puzzle
from arcfast.text import printable

PALETTE = (
    "#000000",
    "#0074d9",
    "#ff4136",
    "#2ecc40",
    "#ffdc00",
    "#aaaaaa",
    "#f012be",
    "#ff851b",
    "#7fdbff",
    "#870c25",
)


class Panel(NamedTuple):
    caption: str
    grid: Grid
    target: Grid | None = None  # what it should have been


class Row(NamedTuple):
    title: str
    panels: list[Panel]


def example_rows(puzzle: Puzzle) -> list[Row]:
    return [
        Row(f"Example {number}", [Panel("input", pair.input), Panel("output", pair.output)])
        for number, pair in enumerate(puzzle.examples, start=1)
    ]


def question_rows(puzzle: Puzzle, answers: Answers) -> list[Row]:
    """Each test input, with its answer if that is known."""
    rows = [
        Row(f"Test {number}", [Panel("input", grid)])
        for number, grid in enumerate(puzzle.test_inputs, start=1)
    ]
    for row, answer in zip(rows, answers, strict=False):
        if answer is not None:
            row.panels.append(Panel("answer", answer))
    return rows


def attempt_panels(attempts: Sequence[Grid], answer: Grid | None = None) -> list[Panel]:
    return [Panel(f"attempt {n}", grid, answer) for n, grid in enumerate(attempts, start=1)]


def task_html(puzzle: Puzzle, answers: Answers = ()) -> str:
    return _html(puzzle.id, example_rows(puzzle) + question_rows(puzzle, answers))


def attempts_html(title: str, attempts: Sequence[Sequence[Grid]], source: str) -> str:
    rows = [Row(f"Test {n}", attempt_panels(pair)) for n, pair in enumerate(attempts, start=1)]
    return f"{_html(title, rows)}<pre>{escape(printable(source))}</pre>"


def _html(title: str, rows: Sequence[Row]) -> str:
    longest = max(max(panel.grid.shape) for row in rows for panel in row.panels)
    cell = min(16, max(6, 180 // longest))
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
    image = b64encode(_svg(panel.grid, cell).encode()).decode()
    return (
        '<div style="display:inline-block;vertical-align:top;margin-right:8px">'
        f'<img alt="{caption}" src="data:image/svg+xml;base64,{image}">'
        f"<div><small>{caption}</small></div></div>"
    )


def _svg(grid: Grid, cell: int) -> str:
    height, width = (side * cell + 1 for side in grid.shape)
    square = f"h{cell - 1}v{cell - 1}h{1 - cell}z"
    paths = "".join(
        f'<path fill="{color}" d="{"".join(f"M{x} {y}{square}" for y, x in corners)}"/>'
        for value, color in enumerate(PALETTE)
        if (corners := (np.argwhere(grid == value) * cell + 1).tolist())
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="100%" height="100%" fill="#555"/>{paths}</svg>'
    )
