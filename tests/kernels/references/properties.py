"""What can be said of each object, written on its cells."""

import functools

import numpy as np

from tests.kernels.references.geometry import (
    DIAGONAL,
    NONE,
    STEPS,
    STRAIGHT,
    TURNS,
    Point,
    at,
    bounds,
    box_around,
    commonest,
    drawn,
    each_cell,
    points_of,
    require_same_shape,
    tally,
)
from tests.kernels.references.reshape import deduplicate
from tests.kernels.references.things import per_thing

SHAPE_NUMBERS = 255 * 8_000_000


def _bordering(thing, steps):
    """A point comes once for each cell of the object that it touches."""
    return [p + step for p in thing.cells for step in steps if p + step not in thing.cells]


def _contents(things, thing):
    inside = things.grid[thing.box.slices]
    return inside[(inside != things.background) & (inside != thing.color)]


def _mix(number, word):
    product = (number ^ word ^ 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15
    return product % 2**64 ^ product >> 64


def _shape_number(thing):
    """The number means nothing, but programs hold it in tables, so it must not change."""
    words = [row * 1024 + col for row, col in thing.shape]
    return functools.reduce(_mix, words, 0) % SHAPE_NUMBERS


def _hash(mask):
    data, whole = mask.tobytes(), mask.size // 8 * 8
    words = np.frombuffer(data[:whole], "<u8").tolist()
    number = _mix(mask.shape[0], mask.shape[1] << 32)
    if len(words) >= 8:
        split = len(words) // 4 * 4
        lanes = [functools.reduce(_mix, words[n:split:4], number + n) for n in range(4)]
        words = lanes + words[split:]
    return functools.reduce(_mix, [*words, int.from_bytes(data[whole:], "big")], number)


def _outline_number(thing):
    """This too is held in tables."""
    shape = deduplicate(thing.sprite != NONE)
    return min(_hash(turn(shape)) for turn in TURNS.values()) % SHAPE_NUMBERS


def _others(things, thing):
    return [other for other in things.scene if other.first != thing.first]


def _symmetry(image):
    return np.array_equal(image, np.fliplr(image)) + 2 * np.array_equal(image, np.flipud(image))


def _neighbors(things, thing):
    border = set(_bordering(thing, STRAIGHT))
    return sum(not border.isdisjoint(other.cells) for other in things.scene)


def _corners(thing):
    sides = [(p + Point(r, 0), p + Point(0, c)) for p in thing.cells for r, c in DIAGONAL]
    return sum(thing.cells.keys().isdisjoint(pair) for pair in sides)


def _bearing(things, thing):
    middle = box_around([p for each in things for p in each.cells]).double_center
    row, col = thing.box.double_center - middle
    for quarter, (ahead, aside) in enumerate([(-row, col), (col, row), (row, -col), (-col, -row)]):
        if ahead > 0 and aside >= 0:
            return 32 * quarter + 32 * aside // (ahead + aside)
    return 0


def _depth(things, thing, deepest=9):
    def breaks(over, under):
        chosen = any(each.cells == under.cells for each in things)
        return chosen * sum(under.box.depth(p) == 0 for p in over.cells)

    @functools.cache
    def depth(index, most):
        under = things.scene[index]
        above = (n for n, o in enumerate(things.scene) if breaks(o, under) > breaks(under, o))
        return max((1 + depth(n, most - 1) for n in above), default=0) if most else 0

    return depth([each.cells for each in things.scene].index(thing.cells), deepest)


def measure(things, property):
    whole = bounds(things.grid)
    if property.startswith("same_"):
        key = property.removeprefix("same_")
        keys = [getattr(thing, key) for thing in things]
        return per_thing(things, lambda thing: keys.count(getattr(thing, key)))
    value_of = {
        "size": lambda thing: len(thing.ink),
        "colors": lambda thing: len(set(thing.ink.values())),
        "holes": lambda thing: thing.hole_count,
        "solid": lambda thing: len(thing.ink) == thing.box.area,
        "at_edge": lambda thing: any(whole.depth(p) == 0 for p in thing.cells),
        "height": lambda thing: thing.box.height,
        "width": lambda thing: thing.box.width,
        "area": lambda thing: thing.box.area,
        "symmetry": lambda thing: _symmetry(thing.sprite),
        "marks": lambda thing: sum(color != thing.color for color in thing.ink.values()),
        "shape": _shape_number,
        "aspect": lambda thing: 1 + np.sign(thing.box.width - thing.box.height),
        "top": lambda thing: thing.box.top,
        "left": lambda thing: thing.box.left,
        "bottom": lambda thing: whole.bottom - thing.box.bottom,
        "right": lambda thing: whole.right - thing.box.right,
        "thickness": lambda thing: min(thing.box.height, thing.box.width),
        "length": lambda thing: max(thing.box.height, thing.box.width),
        "neighbors": lambda thing: _neighbors(things, thing),
        "contents": lambda thing: len(_contents(things, thing)),
        "odd": lambda thing: len(thing.ink) % 2,
        "corners": _corners,
        "enclosed": lambda thing: sum(o.box.grown(-1).encloses(thing.box) for o in things.scene),
        "covered": lambda thing: _depth(things, thing),
        "bearing": lambda thing: _bearing(things, thing),
        "color": lambda thing: thing.color,
        "outline": _outline_number,
        "hole_size": lambda thing: thing.holes.sum(),
        "ends": lambda thing: sum(
            sum(p + step in thing.cells for step in STRAIGHT) == 1 for p in thing.cells
        ),
        "clearance": lambda thing: min(
            (thing.box.gap_to(other.box).length() for other in _others(things, thing)), default=NONE
        ),
        "colors_touched": lambda thing: len(
            tally((at(things.grid, p) for p in _bordering(thing, STRAIGHT)), but=things.background)
        ),
        "turns": lambda thing: sum(
            np.array_equal(thing.sprite, turn(thing.sprite)) for turn in TURNS.values()
        ),
        "inlays": lambda thing: sum(thing.box.encloses(o.box) for o in _others(things, thing)),
    }[property]
    return per_thing(things, value_of)


def count_within(things, where):
    def counted(thing):
        return sum(where[p] for p in (thing.box.points() if thing.minor == NONE else thing.cells))

    require_same_shape(things.grid, where)
    return per_thing(things, counted)


def _swapped(thing):
    return {p: thing.minor if c == thing.color else thing.color for p, c in thing.ink.items()}


def _reversed(thing):
    inward = list(tally(thing.cells[p] for p in sorted(thing.cells, key=thing.box.depth)))
    return {p: inward[-1 - inward.index(color)] for p, color in thing.cells.items()}


def shade(things, source):
    grid = things.grid
    if source in ("swapped", "reversed"):
        return drawn(grid, map(_swapped if source == "swapped" else _reversed, things))
    color_of = {
        "main": lambda thing: thing.color,
        "minor": lambda thing: thing.minor,
        "touching": lambda thing: commonest(
            (at(grid, p) for p in _bordering(thing, STEPS)), but=things.background
        ),
        "contents": lambda thing: commonest(_contents(things, thing)),
        "center": lambda thing: grid[thing.box.center],
        "corner": lambda thing: grid[thing.box.corner],
        "around": lambda thing: commonest(at(grid, p) for p in _bordering(thing, STEPS)),
        "first": lambda thing: grid[thing.first],
    }[source]
    return per_thing(things, color_of)


def _place(box, p, place):
    row, column = p - box.corner
    below, beside = box.bottom - p.row, box.right - p.col
    return {
        "depth": box.depth(p),
        "row": row,
        "column": column,
        "row_from_end": below,
        "column_from_end": beside,
        "vertical_half": (row >= below) + (row > below),
        "horizontal_half": (column >= beside) + (column > beside),
        "ninth": 3 * _third(row, below) + _third(column, beside),
        "rising": row + column,
        "falling": row + beside,
        "cell": _shell_number(row, column),
        "folded": _shell_number(min(row, below), min(column, beside)),
    }[place]


def _shell_number(row, column):
    """Square by square from the corner: along the square's bottom, then up its right side."""
    shell = max(row, column)
    return shell**2 + column + (shell - row)


def _third(before, after):
    return 0 if before == 0 else 2 if after == 0 else 1


def place_in_object(things, place):
    places = ({p: _place(thing.box, p, place) for p in thing.cells} for thing in things)
    return drawn(things.grid, places)


def place_in_grid(grid, place):
    return each_cell(grid, lambda p: _place(bounds(grid), p, place))


def place_beside(where, place):
    def value_at(p):
        away = box.gap_to(box_around([p]))
        row, col = away.sign() + Point(1, 1)
        sides = {"vertical_side": row, "horizontal_side": col, "sector": 3 * row + col}
        return (sides | {"rows": abs(away.row), "columns": abs(away.col)})[place]

    if not where.any():
        return np.full(where.shape, NONE)
    box = box_around(points_of(where))
    return each_cell(where, value_at)


def least(things, values):
    require_same_shape(things.grid, values)
    return per_thing(
        things, lambda t: min((values[p] for p in t.cells if values[p] != NONE), default=NONE)
    )
