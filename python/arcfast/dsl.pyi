# Written by scripts/generate-dsl from the operation table.
from typing import Any, Literal, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import NDArray

from arcfast._core import Objects as Objects
from arcfast._core import _GridLike

class _Object(TypedDict):
    color: int
    pixels: list[tuple[int, int]]
    bbox: tuple[int, int, int, int]
    subgrid: NDArray[np.integer[Any]]

def crop(
    grid: _GridLike, r1: SupportsIndex, c1: SupportsIndex, r2: SupportsIndex, c2: SupportsIndex
) -> NDArray[Any]:
    """A copy of grid[r1:r2, c1:c2]."""

def rotate(grid: _GridLike, n: SupportsIndex = 1) -> NDArray[Any]:
    """Turned n quarter turns counter-clockwise."""

def flip(grid: _GridLike, axis: SupportsIndex = 0) -> NDArray[Any]:
    """Mirrored up-down (axis 0) or left-right (axis 1)."""

def translate(
    grid: _GridLike, dr: SupportsIndex, dc: SupportsIndex, fill: SupportsIndex = 0
) -> NDArray[Any]:
    """Shifted dr down and dc right in the same frame, without wrapping."""

def scale(grid: _GridLike, factor: SupportsIndex) -> NDArray[Any]:
    """Each cell becomes a square of factor x factor cells."""

def tile(grid: _GridLike, n_rows: SupportsIndex, n_cols: SupportsIndex) -> NDArray[Any]:
    """Repeated n_rows times down and n_cols across."""

def pad(
    grid: _GridLike,
    top: SupportsIndex = 0,
    bottom: SupportsIndex = 0,
    left: SupportsIndex = 0,
    right: SupportsIndex = 0,
    fill: SupportsIndex = 0,
) -> NDArray[Any]:
    """With borders of the given widths added."""

def safe_neighbors(
    grid: _GridLike, r: SupportsIndex, c: SupportsIndex, size: SupportsIndex = 1
) -> NDArray[Any]:
    """The window of radius size around (r, c), clipped at the edges."""

def recolor(grid: _GridLike, from_color: SupportsIndex, to_color: SupportsIndex) -> NDArray[Any]:
    """With one colour replaced by another."""

def mask(grid: _GridLike, mask_grid: _GridLike, fill: SupportsIndex = 0) -> NDArray[Any]:
    """With fill wherever mask_grid, of the same shape, is 0."""

def overlay(base: _GridLike, top: _GridLike, transparent: SupportsIndex = 0) -> NDArray[Any]:
    """The cells of top, of the same shape, over base, bar the transparent ones."""

def get_color(obj: _GridLike) -> int:
    """The commonest nonzero colour of a grid, the smallest on ties; 0 if there is none."""

def get_size(obj: _GridLike) -> int:
    """How many cells of a grid are not 0."""

def get_centroid(obj: _GridLike) -> tuple[float, float]:
    """The mean (row, column) of a grid's nonzero cells; (0.0, 0.0) if there are none."""

def flood_fill(
    grid: _GridLike, row: SupportsIndex, col: SupportsIndex, new_color: SupportsIndex
) -> NDArray[Any]:
    """With the 4-connected, one-colour region at (row, col) repainted."""

def fill_enclosed_regions(
    grid: _GridLike, fill_color: SupportsIndex, bg_color: SupportsIndex | None = None
) -> NDArray[Any]:
    """With the background that cannot reach the border painted."""

def find_objects(grid: _GridLike, background: SupportsIndex | None = None) -> list[_Object]:
    """The 4-connected, one-colour objects, as dicts of color, pixels, bbox (inclusive top, left,
    bottom, right) and subgrid."""

def bounding_box(grid: _GridLike, color: SupportsIndex | None = None) -> tuple[int, int, int, int]:
    """Inclusive (top, left, bottom, right) of a colour, or of all but the background; zeros if
    there is none."""

def crop_to_content(grid: _GridLike) -> NDArray[Any]:
    """The smallest part that holds everything but the background."""

def symmetrize(grid: _GridLike, axis: SupportsIndex = 1) -> NDArray[Any]:
    """Fills zeros by mirroring left onto right (axis 0), top onto bottom (1), or both (2)."""

def gravity(
    grid: _GridLike,
    direction: Literal["down", "up", "left", "right"] = "down",
    bg_color: SupportsIndex = 0,
) -> NDArray[Any]:
    """With the cells of each line packed to one side, in their order."""

def detect_grid_layout(grid: _GridLike) -> tuple[int, int] | None:
    """(rows + 1, columns + 1), counting the lines of one nonzero colour; None without any."""

def find_periodicity(grid: _GridLike) -> tuple[int, int] | None:
    """The smallest (height, width) that tiles the grid exactly; None if only its own does."""
