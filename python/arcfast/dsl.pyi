# Written by scripts/generate-dsl from the operation table.
from collections.abc import Callable, Sequence
from typing import Any, Literal, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import NDArray

from arcfast._core import Object as Object
from arcfast._core import Objects as Objects
from arcfast._core import _GridLike, _MaybeNone

class _Piece(TypedDict):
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

def find_objects(grid: _GridLike, background: SupportsIndex | None = None) -> list[_Piece]:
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

def detect_grid_layout(grid: _GridLike) -> tuple[int, int] | _MaybeNone:
    """(rows + 1, columns + 1), counting the lines of one nonzero colour; None without any."""

def find_periodicity(grid: _GridLike) -> tuple[int, int] | _MaybeNone:
    """The smallest (height, width) that tiles the grid exactly; None if only its own does."""

def objects(
    grid: _GridLike,
    kind: Literal[
        "connected",
        "multicolor",
        "adjacent",
        "colors",
        "cells",
        "regions",
        "panels",
        "adjacent_multicolor",
        "nearby",
        "rectangles",
        "patches",
        "rows",
        "columns",
        "row_runs",
        "column_runs",
        "filled",
        "nearby_color",
        "frames",
        "chunks",
        "fields",
    ] = "connected",
    background: SupportsIndex = 0,
) -> Objects | _MaybeNone:
    """The grid cut into objects of one kind, in reading order; None if `panels` finds none. At most
    128 by 128."""

def blocks(
    grid: _GridLike, rows: SupportsIndex, columns: SupportsIndex, background: SupportsIndex = 0
) -> Objects | _MaybeNone:
    """The grid cut into equal blocks, without any one-cell dividers that its size implies; None if
    it does not divide evenly. At most 128 by 128."""

def clusters(grid: _GridLike, where: _GridLike, background: SupportsIndex = 0) -> Objects:
    """The parts of a mask whose cells touch, at a corner too, as objects of the grid. At most 128
    by 128."""

def unite(things: Sequence[Object] | Object) -> Objects:
    """All the objects joined into one object."""

def select(things: Sequence[Object] | Object, where: _GridLike) -> Objects:
    """The objects with at least one cell in the mask."""

def rest(things: Sequence[Object] | Object) -> Objects:
    """The other objects that were cut from the same grid."""

def nth(things: Sequence[Object] | Object, index: SupportsIndex) -> Objects | _MaybeNone:
    """The object at a position, counted from the end if negative; None if there is none."""

def cells_of(things: Sequence[Object] | Object) -> NDArray[np.bool_]:
    """The mask of the objects' cells."""

def measure(
    things: Sequence[Object] | Object,
    property: Literal[
        "size",
        "colors",
        "holes",
        "solid",
        "same_shape",
        "same_color",
        "same_pattern",
        "at_edge",
        "height",
        "width",
        "area",
        "symmetry",
        "marks",
        "shape",
        "aspect",
        "top",
        "left",
        "bottom",
        "right",
        "thickness",
        "length",
        "neighbors",
        "contents",
        "odd",
        "same_outline",
        "same_size",
        "corners",
        "enclosed",
        "covered",
        "bearing",
        "color",
        "outline",
        "hole_size",
        "ends",
        "clearance",
        "colors_touched",
        "turns",
        "inlays",
    ],
) -> NDArray[np.int16]:
    """A number that describes each object, written on its cells."""

def count_within(things: Sequence[Object] | Object, where: _GridLike) -> NDArray[np.int16]:
    """How many of each object's cells are in the mask; an object of one colour counts its whole
    box."""

def shade(
    things: Sequence[Object] | Object,
    source: Literal[
        "main",
        "minor",
        "touching",
        "contents",
        "center",
        "swapped",
        "corner",
        "reversed",
        "around",
        "first",
    ],
) -> NDArray[np.int16]:
    """Each object painted with a colour read from it or from around it."""

def least(things: Sequence[Object] | Object, values: _GridLike) -> NDArray[np.int16]:
    """The lowest of the values on each object, written on all its cells."""

def place_in_object(
    things: Sequence[Object] | Object,
    place: Literal[
        "depth",
        "row",
        "column",
        "row_from_end",
        "column_from_end",
        "vertical_half",
        "horizontal_half",
        "ninth",
        "rising",
        "falling",
        "cell",
        "folded",
    ],
) -> NDArray[np.int16]:
    """Where each cell lies in its object's box."""

def place_in_grid(
    grid: _GridLike,
    place: Literal[
        "depth",
        "row",
        "column",
        "row_from_end",
        "column_from_end",
        "vertical_half",
        "horizontal_half",
        "ninth",
        "rising",
        "falling",
        "cell",
        "folded",
    ],
) -> NDArray[np.int16]:
    """Where each cell lies in the grid."""

def place_beside(
    where: _GridLike,
    place: Literal["vertical_side", "horizontal_side", "rows", "columns", "sector"],
) -> NDArray[np.int16]:
    """Where each cell lies from the box around the mask. A side is 0 before the box, 1 level with
    it and 2 after it."""

def color_from(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
) -> NDArray[np.int16]:
    """Each object in the colour of its partner, which is the nearest of `others` in that relation
    to it."""

def aim_at(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    sense: Literal["toward", "away"],
) -> Objects:
    """The objects, each heading toward its partner or away from it."""

def copy_from(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    style: Literal[
        "centered",
        "recolored",
        "on_color",
        "on_color_recolored",
        "corner",
        "stretched",
        "tiled",
        "inside",
    ],
) -> NDArray[np.int16]:
    """A copy of each object's partner, drawn on the object."""

def align_with(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    side: Literal["center", "top", "left", "bottom", "right", "mark"],
) -> NDArray[np.int16]:
    """Each object moved onto its partner's centre, or level with one of its sides."""

def move_to(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    rows: Literal[
        "keep",
        "near",
        "start",
        "center",
        "end",
        "before",
        "after",
        "inside_start",
        "inside_end",
        "far",
        "within",
    ],
    columns: Literal[
        "keep",
        "near",
        "start",
        "center",
        "end",
        "before",
        "after",
        "inside_start",
        "inside_end",
        "far",
        "within",
    ],
    mover: Literal["own", "partner"] = "own",
) -> NDArray[np.int16]:
    """Each object moved to its partner's box; `rows` and `columns` say where it ends up along each
    axis."""

def extrapolate(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    shape: Literal["own", "partner"],
) -> NDArray[np.int16]:
    """Copies that continue the step from its partner to each object, up to the grid's edge."""

def apply_key(
    layer: _GridLike,
    keys: Sequence[Object] | Object,
    reading: Literal["forward", "backward", "both"],
) -> NDArray[np.int16]:
    """The layer recoloured by the pairs of colours that the keys show: side by side, or as main and
    minor colour."""

def mirror_about(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    style: Literal["across", "fourfold", "rotations", "half", "left", "right"],
) -> NDArray[np.int16]:
    """Each object's mirror images or rotations about the centre of its partner."""

def path_to(
    things: Sequence[Object] | Object,
    others: Sequence[Object] | Object,
    relation: Literal[
        "nearest",
        "same_shape",
        "same_color",
        "in_line",
        "same_size",
        "inside",
        "around",
        "same_outline",
        "same_row",
        "same_column",
        "same_holes",
        "same_rank",
        "next",
        "previous",
        "touching",
        "other_color",
        "furthest",
        "same_marks",
        "fills_hole",
        "wired",
        "by_color",
        "by_shape",
    ],
    route: Literal[
        "row_first", "column_first", "diagonal_first", "straight_first", "clear", "direct"
    ],
) -> NDArray[np.int16]:
    """A line from each object's centre to its partner's."""

def aim(
    things: Sequence[Object] | Object,
    heading: Literal[
        "straight",
        "diagonal",
        "horizontal",
        "vertical",
        "up",
        "down",
        "left",
        "right",
        "up_left",
        "down_right",
        "up_right",
        "down_left",
        "all",
        "marker",
        "from_marker",
        "light",
        "heavy",
        "lengthwise",
        "crosswise",
        "inward",
        "outward",
        "opening",
        "falling",
        "rising",
        "axis",
        "pointed",
        "free",
        "from_contact",
    ],
) -> Objects:
    """The objects with headings, which are fixed or read from each object, for moves and rays to
    follow."""

def advance(things: Sequence[Object] | Object, steps: SupportsIndex) -> NDArray[np.int16]:
    """The objects moved a number of steps along their headings."""

def advance_by(things: Sequence[Object] | Object, steps: _GridLike) -> NDArray[np.int16]:
    """The objects moved along their headings, each by the value at its first cell."""

def smear(things: Sequence[Object] | Object, steps: _GridLike) -> NDArray[np.int16]:
    """The trail of each object along its headings, as long as the value at its first cell."""

def repeat(
    things: Sequence[Object] | Object, spacing: SupportsIndex, times: Literal["forever", "once"]
) -> NDArray[np.int16]:
    """Copies of each object, in a row along its headings."""

def unfold(things: Sequence[Object] | Object, spacing: SupportsIndex) -> NDArray[np.int16]:
    """The mirror image of each object, beside it along its headings."""

def slide(
    things: Sequence[Object] | Object,
    until: Literal["contact", "edge", "overlap", "beyond", "short"],
) -> NDArray[np.int16]:
    """The objects slid along their headings, the foremost first."""

def vacate(
    things: Sequence[Object] | Object, layer: _GridLike, which: Literal["all", "aimed"] = "all"
) -> NDArray[np.int16]:
    """The layer, with background on the objects' cells wherever it is see-through. This turns a
    copy into a move."""

def rays(
    things: Sequence[Object] | Object,
    stop: Literal[
        "edge",
        "obstacle",
        "reached",
        "struck",
        "last",
        "bounce",
        "turn_left",
        "turn_right",
        "dotted",
        "pattern",
        "once",
    ],
    origin: Literal["tip", "front", "center", "marker"] = "tip",
) -> NDArray[np.int16]:
    """Lines from the objects along their headings, in the colour of the cell they leave."""

def link(
    things: Sequence[Object] | Object,
    style: Literal["same_color", "any", "midpoint", "halves", "through", "different"],
) -> NDArray[np.int16]:
    """Lines between cells of the objects that face each other along their headings."""

def draw(
    things: Sequence[Object] | Object,
    figure: Literal[
        "box",
        "halo",
        "holes",
        "interior",
        "frame",
        "rim",
        "cross",
        "center",
        "row_band",
        "column_band",
        "corners",
        "outer_corners",
        "hull",
        "rings",
        "scaled",
    ],
) -> NDArray[np.int16]:
    """A figure for each object, in its colour."""

def pile(things: Sequence[Object] | Object) -> NDArray[np.int16]:
    """Each object's box in its colour, each on top of those before it."""

def grow(things: Sequence[Object] | Object, margins: _GridLike) -> NDArray[np.int16]:
    """Each object's box in its colour, grown by the value at its first cell."""

def turn_each(
    things: Sequence[Object] | Object,
    how: Literal[
        "none", "left_right", "up_down", "half", "transpose", "left", "right", "anti_transpose"
    ],
) -> NDArray[np.int16]:
    """Each object mirrored or rotated about its centre."""

def stamp(things: Sequence[Object] | Object, pattern: _GridLike) -> NDArray[np.int16]:
    """A pattern centred on each object. In the pattern, 10 stands for the object's main colour and
    11 for its minor colour."""

def complete_like(
    models: Sequence[Object] | Object,
    match: Literal["exact", "turned", "scaled", "recolored", "any"],
) -> NDArray[np.int16] | _MaybeNone:
    """Whole copies of the models wherever the rest of the grid shows part of one; None if it is too
    cluttered."""

def wholes(things: Sequence[Object] | Object) -> Objects | _MaybeNone:
    """The objects that are not part of another, ignoring single cells, turns and repeated lines.
    The other must have more colours or cells, in a box of under 100 cells. None for over 30
    objects."""

def copy_around(
    models: Sequence[Object] | Object, match: Literal["exact", "turned"]
) -> NDArray[np.int16]:
    """Each model's cells of its main colour, copied to wherever the grid shows the rest of the
    model's box."""

def fit_into(
    pieces: Sequence[Object] | Object, where: _GridLike, match: Literal["exact", "turned"]
) -> NDArray[np.int16]:
    """A copy of a piece at every place where it lies wholly within the mask."""

def neighbor(
    grid: _GridLike,
    direction: Literal[
        "up", "down", "left", "right", "up_left", "down_right", "up_right", "down_left"
    ],
) -> NDArray[np.int16]:
    """For each cell, the colour one step away in a direction."""

def first_seen(
    grid: _GridLike,
    direction: Literal[
        "up", "down", "left", "right", "up_left", "down_right", "up_right", "down_left"
    ],
    background: SupportsIndex = 0,
) -> NDArray[np.int16]:
    """For each cell, the nearest ink in a direction."""

def last_seen(
    grid: _GridLike,
    direction: Literal[
        "up", "down", "left", "right", "up_left", "down_right", "up_right", "down_left"
    ],
    background: SupportsIndex = 0,
) -> NDArray[np.int16]:
    """For each cell, the furthest ink in a direction."""

def steps_to(
    where: _GridLike,
    direction: Literal[
        "up", "down", "left", "right", "up_left", "down_right", "up_right", "down_left"
    ],
) -> NDArray[np.int16]:
    """For each cell, the number of steps to the mask in a direction."""

def count_around(
    where: _GridLike, around: Literal["square", "cross", "corners", "sight"]
) -> NDArray[np.int16]:
    """For each cell, how many of its neighbours are in the mask; for `sight`, how many straight
    lines from it meet the mask."""

def count_alike(grid: _GridLike, steps: Literal["square", "cross"]) -> NDArray[np.int16]:
    """For each cell, how many of its neighbours have its colour."""

def majority(grid: _GridLike, steps: Literal["square", "cross"]) -> NDArray[Any]:
    """For each cell, the commonest colour among it and its neighbours."""

def distance(where: _GridLike, steps: Literal["square", "cross"]) -> NDArray[np.int16]:
    """For each cell, the fewest steps to the mask."""

def distance_through(
    where: _GridLike, passable: _GridLike, steps: Literal["square", "cross"]
) -> NDArray[np.int16]:
    """For each cell, the fewest steps to the mask over passable cells."""

def shortest_paths(
    start: _GridLike, goal: _GridLike, passable: _GridLike, steps: Literal["square", "cross"]
) -> NDArray[np.bool_]:
    """The passable cells on any shortest path between two masks that crosses at least one cell."""

def nearest_color(
    grid: _GridLike, where: _GridLike, steps: Literal["square", "cross"]
) -> NDArray[np.int16]:
    """For each cell, the colour of the nearest cell of the mask, or nothing where two colours
    tie."""

def line_color(
    grid: _GridLike,
    line: Literal["row", "column", "falling", "rising"],
    background: SupportsIndex = 0,
) -> NDArray[np.int16]:
    """For each cell, the commonest ink on its line."""

def matches(
    grid: _GridLike,
    pattern: _GridLike,
    background: SupportsIndex = 0,
    match: Literal["turned", "exact"] = "turned",
) -> NDArray[np.bool_]:
    """The cells around which the grid shows the pattern. In the pattern, 10 stands for any ink, 11
    for no ink and -1 for anything."""

def is_color(layer: _GridLike, color: SupportsIndex) -> NDArray[np.bool_]:
    """The cells of one colour."""

def equals(values: _GridLike, n: SupportsIndex) -> NDArray[np.bool_]:
    """The cells that hold `n`."""

def above(values: _GridLike, n: SupportsIndex) -> NDArray[np.bool_]:
    """The cells that hold more than `n`."""

def below(values: _GridLike, n: SupportsIndex) -> NDArray[np.bool_]:
    """The cells that hold less than `n`."""

def same(a: _GridLike, b: _GridLike) -> NDArray[np.bool_]:
    """The cells where two grids agree."""

def both(a: _GridLike, b: _GridLike) -> NDArray[np.bool_]:
    """The cells in both masks."""

def either(a: _GridLike, b: _GridLike) -> NDArray[np.bool_]:
    """The cells in either mask."""

def negate(where: _GridLike) -> NDArray[np.bool_]:
    """The cells outside the mask."""

def rank(
    values: _GridLike, order: Literal["descending", "ascending", "from_middle"]
) -> NDArray[np.int16]:
    """Each value's position among the distinct values, from 0."""

def modulo(values: _GridLike, n: SupportsIndex) -> NDArray[np.int16]:
    """Each value's remainder on division by `n`."""

def lookup(values: _GridLike, table: dict[int, int]) -> NDArray[np.int16]:
    """Each value replaced by the colour that the table gives it, if any."""

def only(layer: _GridLike, where: _GridLike) -> NDArray[np.int16]:
    """The part of a layer that lies in the mask."""

def cover(canvas: _GridLike, layer: _GridLike) -> NDArray[Any]:
    """The canvas with the layer on top."""

def paint(canvas: _GridLike, where: _GridLike, layer: _GridLike) -> NDArray[Any]:
    """The canvas with the layer on top, within the mask."""

def fill(canvas: _GridLike, where: _GridLike, color: SupportsIndex) -> NDArray[Any]:
    """The canvas with the mask painted one colour."""

def common_color(grid: _GridLike, position: SupportsIndex) -> int | _MaybeNone:
    """The colour at a position by frequency, where 0 is the commonest and -1 the rarest; None if
    there are too few."""

def color_at(
    grid: _GridLike,
    place: Literal["top_left", "center", "bottom_left", "top_right", "bottom_right"],
) -> int:
    """The colour at a corner or the centre."""

def color_of(
    things: Sequence[Object] | Object, which: Literal["main", "minor"]
) -> int | _MaybeNone:
    """The commonest or rarest colour of the objects; None if there are none."""

def count(things: Sequence[Object] | Object, what: Literal["objects", "cells", "colors"]) -> int:
    """How many objects, cells of ink or colours there are."""

def side(grid: _GridLike, which: Literal["height", "width"]) -> int:
    """The grid's height or width."""

def add(a: SupportsIndex, b: SupportsIndex) -> int:
    """The sum of two numbers."""

def subtract(a: SupportsIndex, b: SupportsIndex) -> int:
    """The first number minus the second."""

def multiply(a: SupportsIndex, b: SupportsIndex) -> int:
    """The product of two numbers."""

def divide(a: SupportsIndex, b: SupportsIndex) -> int:
    """The first number divided by the second, rounded down."""

def largest(values: _GridLike) -> int:
    """The highest value, or -1 if there is none."""

def everywhere(grid: _GridLike, n: SupportsIndex) -> NDArray[np.int16]:
    """The number `n` on every cell of the grid."""

def reading_order(grid: _GridLike) -> NDArray[np.int16]:
    """Each cell's position in reading order, from 0."""

def turn(
    grid: _GridLike,
    how: Literal[
        "none", "left_right", "up_down", "half", "transpose", "left", "right", "anti_transpose"
    ],
) -> NDArray[Any]:
    """The grid mirrored or rotated."""

def crop_to(
    grid: _GridLike, where: _GridLike, margin: SupportsIndex = 0
) -> NDArray[Any] | _MaybeNone:
    """The grid cut down to the box around the mask, grown by a margin; None if that box is empty or
    leaves the grid."""

def deduplicate(grid: _GridLike) -> NDArray[Any]:
    """The grid without the rows and columns that repeat the one before."""

def unscale(grid: _GridLike) -> NDArray[Any]:
    """The grid shrunk to one cell for each block, with the largest blocks that each have one
    colour."""

def reflow(
    grid: _GridLike, height: SupportsIndex, width: SupportsIndex, background: SupportsIndex = 0
) -> NDArray[Any]:
    """The grid's cells in reading order, written row by row into a grid of another size."""

def redouble(grid: _GridLike, like: _GridLike) -> NDArray[Any]:
    """Undoes `deduplicate(like)` on a grid of that size."""

def keep_lines(grid: _GridLike, where: _GridLike) -> NDArray[Any]:
    """The grid with only the rows and columns that meet the mask."""

def restore_lines(grid: _GridLike, where: _GridLike, canvas: _GridLike) -> NDArray[Any]:
    """Undoes `keep_lines(canvas, where)` on a grid of that size."""

def upright(
    grid: _GridLike, where: _GridLike, cue: Literal["wide", "stripes", "weight", "corner"]
) -> NDArray[Any]:
    """The grid mirrored or rotated so that the mask comes to a standard position."""

def turn_back(
    grid: _GridLike, where: _GridLike, cue: Literal["wide", "stripes", "weight", "corner"]
) -> NDArray[Any]:
    """Undoes `upright` with the same mask and cue."""

def number_colors(
    grid: _GridLike, like: _GridLike, order: Literal["frequency", "appearance"]
) -> NDArray[Any]:
    """The grid with its colours renamed 0, 1, ... by their order in `like`, whose commonest colour
    comes first."""

def restore_colors(
    grid: _GridLike, like: _GridLike, order: Literal["frequency", "appearance"]
) -> NDArray[Any]:
    """Undoes `number_colors` with the same `like` and order."""

def blank(height: SupportsIndex, width: SupportsIndex, color: SupportsIndex = 0) -> NDArray[Any]:
    """A grid of one colour."""

def resize(layer: _GridLike, height: SupportsIndex, width: SupportsIndex) -> NDArray[np.int16]:
    """The layer cut off, or extended with see-through cells, at the bottom and right."""

def stretch(grid: _GridLike, height: SupportsIndex, width: SupportsIndex) -> NDArray[Any]:
    """The grid stretched or shrunk to a size."""

def mosaic(grid: _GridLike, turns: _GridLike, background: SupportsIndex = 0) -> NDArray[Any]:
    """A copy of the grid for each cell of `turns`, which holds the position (0 to 7) of one of
    `turn`'s choices, or -1 for no copy."""

def product(where: _GridLike, grid: _GridLike, background: SupportsIndex = 0) -> NDArray[Any]:
    """A large grid with a block for each cell of the mask: a copy of the grid where it is true, and
    background elsewhere."""

def join(first: _GridLike, second: _GridLike, side: Literal["right", "below"]) -> NDArray[Any]:
    """Two grids joined along one side."""

def extend_edges(grid: _GridLike, margin: SupportsIndex) -> NDArray[Any]:
    """The grid padded with copies of its outermost cells."""

def unit_tile(grid: _GridLike) -> NDArray[Any]:
    """The smallest top-left part that, repeated at least twice along an axis, gives the grid."""

def summarize(things: Sequence[Object] | Object, layer: _GridLike) -> NDArray[Any] | _MaybeNone:
    """A small grid with a cell for each object, arranged as they are, in the layer's commonest
    colour on that object; None without objects."""

def spread_over(
    things: Sequence[Object] | Object, grid: _GridLike
) -> NDArray[np.int16] | _MaybeNone:
    """Undoes `summarize`: each object in the colour of its cell; None if the sizes differ."""

def pack(
    things: Sequence[Object] | Object, layout: Literal["table", "line"], spacing: SupportsIndex = 0
) -> NDArray[Any] | _MaybeNone:
    """The objects cut out and set next to each other, arranged as they are; in a line, those that
    are level overlap. None without objects."""

def pack_by_side(
    things: Sequence[Object] | Object, spacing: SupportsIndex = 0
) -> NDArray[Any] | _MaybeNone:
    """From 2 to 9 objects in a table, each at the side or corner where its own marks, or most of
    its cells, lie; None for another number."""

def pile_up(
    things: Sequence[Object] | Object,
    position: Literal["top_left", "top_right", "bottom_left", "bottom_right", "center"],
    style: Literal["ink", "box"] = "ink",
) -> NDArray[Any] | _MaybeNone:
    """The objects cut out and piled up, with the largest box at the bottom; None for fewer than
    two."""

def line_up(
    things: Sequence[Object] | Object,
    line: Literal["row", "column"],
    level: Literal["start", "center", "end"] = "start",
    spacing: SupportsIndex = 0,
) -> NDArray[Any] | _MaybeNone:
    """The objects cut out and set one after another, in their order; None without objects."""

def sort_by(things: Sequence[Object] | Object, values: _GridLike) -> Objects:
    """The objects in rising order of the value at their first cell."""

def merge(
    things: Sequence[Object] | Object,
    how: Literal[
        "first", "last", "majority", "odd", "shared", "nested", "corners", "marker", "rarest"
    ],
) -> NDArray[Any] | _MaybeNone:
    """The objects cut out and laid on top of each other; None without objects, or if `marker` finds
    no shared colour."""

def place_on(
    things: Sequence[Object] | Object,
    grid: _GridLike,
    fit: Literal["centered", "corner", "stretched", "tiled", "inside"],
) -> NDArray[np.int16]:
    """A copy of the grid, without its background, on each object."""

def bars(
    things: Sequence[Object] | Object, length: Literal["one", "size", "count", "cells"]
) -> NDArray[Any] | _MaybeNone:
    """A bar chart with a row for each object, in its colour; None without objects."""

def nest(things: Sequence[Object] | Object) -> NDArray[Any] | _MaybeNone:
    """Concentric squares in the objects' colours, the first outermost; None without objects."""

def repair(
    layer: _GridLike, by: Literal["any", "shifts", "mirrors", "rough_mirrors"]
) -> NDArray[Any] | _MaybeNone:
    """The layer with its see-through cells filled from the symmetries of the rest; None if it has
    no symmetry. At most 64 by 64."""

def denoise(grid: _GridLike, by: Literal["shifts", "mirrors"]) -> NDArray[Any] | _MaybeNone:
    """The grid with each cell in the commonest colour of its images under the grid's approximate
    symmetries; None if it has none. At most 64 by 64."""

def complete_symmetry(
    things: Sequence[Object] | Object,
    group: Literal["mirrors", "left_right", "up_down", "rotations", "all", "half", "best"],
) -> NDArray[np.int16]:
    """Each object's mirror images or rotations, about the centre at which they agree with it best.
    At most 64 by 64."""

def continue_lines(
    grid: _GridLike, lines: Literal["rows", "columns"], background: SupportsIndex = 0
) -> NDArray[np.int16]:
    """The pattern of each row or column, repeated along all of it."""

def straighten(layer: _GridLike) -> NDArray[Any] | _MaybeNone:
    """The layer with its see-through cells filled so as to make few corners and edges; None if it
    has no colour. At most 128 by 128."""

def place(
    grid: _GridLike,
    picture: _GridLike,
    position: Literal[
        "center", "halves", "top_left", "bottom_right", "top_right", "bottom_left", "tiled"
    ],
    background: SupportsIndex = 0,
) -> NDArray[np.int16]:
    """A picture, without its background, on a layer of the grid's size."""

def shift(
    things: Sequence[Object] | Object, rows: SupportsIndex, columns: SupportsIndex
) -> NDArray[np.int16]:
    """The objects moved down and to the right."""

def roll(grid: _GridLike, rows: SupportsIndex, columns: SupportsIndex) -> NDArray[Any]:
    """The grid moved down and to the right; what leaves at one side comes in at the other."""

def lattice(things: Sequence[Object] | Object, spacing: SupportsIndex) -> NDArray[np.int16]:
    """Copies of each object in rows and columns, all over the grid."""

def scale_each(
    things: Sequence[Object] | Object,
    factor: SupportsIndex,
    pivot: Literal["corner", "center", "origin"],
) -> NDArray[np.int16]:
    """Each object enlarged by a factor."""

def turn_in_corner(
    things: Sequence[Object] | Object,
    how: Literal[
        "none", "left_right", "up_down", "half", "transpose", "left", "right", "anti_transpose"
    ],
) -> NDArray[np.int16]:
    """Each object mirrored or rotated, with the top left of its box staying where it is."""

def middle(grid: _GridLike, which: Literal["halves", "all"]) -> NDArray[np.bool_]:
    """The mask of the middle of the grid."""

def radius(where: _GridLike, rounding: Literal["up", "down"]) -> NDArray[np.int16]:
    """For each cell, the distance to the mask in a straight line, rounded to a whole number."""

def apply_each(
    things: Sequence[Object] | Object,
    rule: Callable[[NDArray[np.uint8]], _GridLike | None],
    margin: SupportsIndex = 0,
) -> NDArray[np.int16] | _MaybeNone:
    """The cells that a function changes when it is given each object's box, grown by a margin and
    without the set's other objects; None if it gives None or another size."""

def until_stable(
    grid: _GridLike, rule: Callable[[NDArray[np.uint8]], _GridLike | None]
) -> NDArray[Any] | _MaybeNone:
    """The grid after a function has been applied until nothing changes; None if it gives None or
    another size, or takes more steps than the grid has cells."""

def color_like(
    values: _GridLike, layer: _GridLike, vote: Literal["commonest", "rarest"] = "commonest"
) -> NDArray[np.int16]:
    """Each cell in a colour that the layer has on the cells with the same value."""

def color_by(
    values: _GridLike,
    key: Sequence[Object] | Object,
    listing: Literal["cells", "colors", "cells_reversed", "colors_reversed"],
    first: SupportsIndex = 0,
) -> NDArray[np.int16]:
    """Each value replaced by one of the key's colours: `first` by the first, the next value by the
    second, and so on round."""

def cycle_colors(
    layer: _GridLike, key: Sequence[Object] | Object, steps: SupportsIndex
) -> NDArray[np.int16]:
    """The layer with each colour replaced by the one `steps` later among the key's colours, the
    first coming after the last."""

def dock(
    pieces: Sequence[Object] | Object,
    where: _GridLike,
    match: Literal["exact", "rotated", "turned"] = "exact",
) -> NDArray[np.int16]:
    """Each piece moved to the place in the mask where most of its outline meets the mask's border,
    the best fit first. At most 100 pieces."""

def assemble(
    pieces: Sequence[Object] | Object,
    joint: Literal["rectangle", "overlap", "beside"],
    match: Literal["exact", "rotated", "turned"] = "exact",
) -> NDArray[Any] | _MaybeNone:
    """From 2 to 12 pieces joined into one picture; None if they do not join. A mark is a cell that
    is not of their commonest colour."""

def arrange(
    things: Sequence[Object] | Object,
    line: Literal["row", "column", "diagonal"],
    start: Literal["top_left", "bottom_left", "top_right", "bottom_right"],
    spacing: SupportsIndex = 0,
) -> NDArray[np.int16]:
    """The objects set one after another, in their order, from a corner of the grid."""

def pour(
    things: Sequence[Object] | Object,
    line: Literal["row", "column"],
    start: Literal["top_left", "bottom_left", "top_right", "bottom_right"],
) -> NDArray[np.int16]:
    """The objects' cells of ink, in their order, filling the grid line by line from a corner."""

def reorder(
    things: Sequence[Object] | Object, gaps: Literal["kept", "closed"] = "kept"
) -> NDArray[np.int16]:
    """The objects moved along the row or column in which they lie, until they stand in their
    order."""

def walk(
    things: Sequence[Object] | Object,
    reaction: Literal[
        "flow",
        "corridor",
        "detour_left",
        "detour_right",
        "split",
        "tinted",
        "within",
        "beyond",
        "wall",
    ],
) -> NDArray[np.int16]:
    """The tracks of walkers that leave the objects' tips along their headings."""

def progress(
    things: Sequence[Object] | Object,
    growth: Literal[
        "cone", "gaps", "stairs", "stairs_across", "spiral_right", "spiral_left", "sizes"
    ],
    unit: SupportsIndex = 1,
) -> NDArray[np.int16]:
    """A figure that grows from each object along its headings."""

def continue_series(
    things: Sequence[Object] | Object, extent: Literal["forward", "backward", "both", "once"]
) -> NDArray[np.int16]:
    """More objects that continue the changes of place, size and colour from each object to the
    next."""

def veer(
    things: Sequence[Object] | Object, how: Literal["back", "sideways", "forks", "left", "right"]
) -> Objects:
    """The objects with their headings turned."""

def aim_like(things: Sequence[Object] | Object, pointers: Sequence[Object] | Object) -> Objects:
    """The objects, each with the headings of the nearest of the pointers."""

def surround(
    things: Sequence[Object] | Object, pattern: _GridLike, pivot: Literal["box", "tip"] = "box"
) -> NDArray[np.int16]:
    """A pattern as for `stamp`, drawn for a heading of up (or up and left) and rotated to each
    object's heading. Its middle row and column are stretched over the pivot."""

def steps_along(
    wires: Sequence[Object] | Object, end: Literal["first", "last", "nearer"]
) -> NDArray[np.int16]:
    """How far each cell lies along its object from one end. At a fork, only one branch is
    followed."""

def shift_along(
    wires: Sequence[Object] | Object, how: Literal["reversed", "back", "forward"]
) -> NDArray[np.int16]:
    """Each object's colours, moved along the cells that `steps_along` follows."""
