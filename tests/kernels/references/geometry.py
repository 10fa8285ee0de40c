"""Points, boxes, turns and layers. Marks are a dict from points to colours."""

from collections import Counter
from typing import NamedTuple

import numpy as np

NONE = -1


class Point(NamedTuple):
    row: int
    col: int

    def __add__(self, other):
        return Point(self.row + other[0], self.col + other[1])

    def __sub__(self, other):
        return Point(self.row - other[0], self.col - other[1])

    def __mul__(self, n):
        return Point(self.row * n, self.col * n)

    def __floordiv__(self, n):
        return Point(self.row // n, self.col // n)

    def dot(self, other):
        return self.row * other.row + self.col * other.col

    def sign(self):
        return Point(int(np.sign(self.row)), int(np.sign(self.col)))

    def length(self):
        return abs(self.row) + abs(self.col)


ZERO = Point(0, 0)
DIRECTIONS = {
    "up": Point(-1, 0),
    "down": Point(1, 0),
    "left": Point(0, -1),
    "right": Point(0, 1),
    "up_left": Point(-1, -1),
    "down_right": Point(1, 1),
    "up_right": Point(-1, 1),
    "down_left": Point(1, -1),
}
STEPS = list(DIRECTIONS.values())
STRAIGHT, DIAGONAL = STEPS[:4], STEPS[4:]


class Box(NamedTuple):
    """Inclusive on all four sides."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self):
        return self.bottom - self.top + 1

    @property
    def width(self):
        return self.right - self.left + 1

    @property
    def area(self):
        return self.height * self.width

    @property
    def corner(self):
        return Point(self.top, self.left)

    @property
    def double_center(self):
        """Twice the centre, so that it is whole."""
        return Point(self.top + self.bottom, self.left + self.right)

    @property
    def center(self):
        return self.double_center // 2

    @property
    def slices(self):
        return np.s_[self.top : self.bottom + 1, self.left : self.right + 1]

    def points(self):
        columns = range(self.left, self.right + 1)
        return [Point(r, c) for r in range(self.top, self.bottom + 1) for c in columns]

    def depth(self, p):
        """Rings from the rim: 0 on it, and negative outside."""
        return min(p.row - self.top, self.bottom - p.row, p.col - self.left, self.right - p.col)

    def grown(self, n):
        return Box(self.top - n, self.left - n, self.bottom + n, self.right + n)

    def overlap(self, other):
        """It has no points if the boxes are apart."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def encloses(self, other):
        return self.depth(other.corner) >= 0 and self.depth(Point(*other[2:])) >= 0

    def gap_to(self, other):
        """To the nearest cells of the other box; zero along an axis on which they overlap."""
        return Point(
            max(0, other.top - self.bottom) - max(0, self.top - other.bottom),
            max(0, other.left - self.right) - max(0, self.left - other.right),
        )

    def shift_onto(self, other):
        """The move that centres this box on the other, rounded up and to the left."""
        return (other.double_center - self.double_center) // 2


def bounds(grid):
    return Box(0, 0, grid.shape[0] - 1, grid.shape[1] - 1)


def box_around(points):
    rows, cols = zip(*points, strict=True)
    return Box(min(rows), min(cols), max(rows), max(cols))


def points_of(where):
    return [Point(*p) for p in np.argwhere(where).tolist()]


def within(grid, p):
    return 0 <= p.row < grid.shape[0] and 0 <= p.col < grid.shape[1]


def at(grid, p):
    return int(grid[p]) if within(grid, p) else NONE


def at_each(grid, points):
    """`at` for a point whose row and column are arrays."""
    rows, cols = (np.clip(x, -1, n) + 1 for x, n in zip(points, grid.shape, strict=True))
    framed = np.full(np.add(grid.shape, 2), NONE)
    framed[1:-1, 1:-1] = grid
    return framed[rows, cols]


def line_from(grid, start, step):
    """The points after `start`, as far as the edge."""
    line = []
    while within(grid, start := start + step):
        line.append(start)
    return line


TURNS = {
    "none": lambda grid: grid,
    "left_right": np.fliplr,
    "up_down": np.flipud,
    "half": lambda grid: np.rot90(grid, 2),
    "transpose": np.transpose,
    "left": np.rot90,
    "right": lambda grid: np.rot90(grid, -1),
    "anti_transpose": lambda grid: np.rot90(grid, 2).T,
}


def turned(p, how):
    r, c = p
    images = [(r, c), (r, -c), (-r, c), (-r, -c), (c, r), (-c, r), (c, -r), (-c, -r)]
    return Point(*images[list(TURNS).index(how)])


def turned_about(double_center, p, how):
    return (turned(p * 2 - double_center, how) + double_center) // 2


def inverse(how):
    return {"left": "right", "right": "left"}.get(how, how)


def marks_of(layer):
    return {p: int(layer[p]) for p in points_of(layer != NONE)}


def moved(marks, by):
    return {p + by: color for p, color in marks.items()}


def drawn(like, all_marks):
    """A layer with later marks over earlier ones, and without those beyond its edges."""
    layer = np.full(like.shape, NONE)
    for marks in all_marks:
        for p, color in marks.items():
            if within(layer, p):
                layer[p] = color
    return layer


def each_cell(like, value_at):
    return np.array([value_at(p) for p in bounds(like).points()], int).reshape(like.shape)


def tally(colors, but=NONE):
    """In order of first appearance, which is what breaks ties."""
    return Counter(int(color) for color in colors if color not in (NONE, but))


def commonest(colors, but=NONE):
    counts = tally(colors, but)
    return max(counts, key=counts.get, default=NONE)


def rarest(colors, but=NONE):
    counts = tally(colors, but)
    return min(counts, key=counts.get, default=NONE)


def by_frequency(grid):
    return [color for color, _ in tally(grid.flat).most_common()]


def require(condition):
    if not condition:
        raise ValueError


def require_size(height, width):
    require(0 <= height <= 1024 and 0 <= width <= 1024)


def require_same_shape(*grids):
    require(len({grid.shape for grid in grids}) == 1)
