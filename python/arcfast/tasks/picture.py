"""What a picture of a task holds, wherever it is drawn: rows of captioned grids."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from arcfast.tasks.grids import Answers, Example, Grid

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
DARK_COLORS = (0, 1, 9)  # those on which a digit is written in white

MOST_ROWS = 20  # of examples, and of tests, that one picture draws


class Drawable(Protocol):
    """A task or a puzzle."""

    @property
    def id(self) -> str: ...
    @property
    def examples(self) -> Sequence[Example]: ...
    @property
    def test_inputs(self) -> Sequence[Grid]: ...


class Panel(NamedTuple):
    caption: str
    grid: Grid
    target: Grid | None = None  # what it should have been
    remark: str = ""

    @property
    def wrong_cells(self) -> Grid:
        """1 where it differs from a target of its size."""
        if self.target is None or self.target.shape != self.grid.shape:
            return np.zeros_like(self.grid)
        return np.not_equal(self.grid, self.target).astype(np.uint8)

    @property
    def judgement(self) -> str:
        if self.target is None:
            return ""
        if self.target.shape != self.grid.shape:
            return "wrong size"
        wrong = np.count_nonzero(self.wrong_cells)
        return f"{wrong} wrong" if wrong else "right"


class Row(NamedTuple):
    title: str
    panels: list[Panel]


def example_rows(puzzle: Drawable) -> list[Row]:
    return [
        Row(f"Example {number}", [Panel("input", pair.input), Panel("output", pair.output)])
        for number, pair in enumerate(puzzle.examples, start=1)
    ]


def question_rows(puzzle: Drawable, answers: Answers) -> list[Row]:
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
