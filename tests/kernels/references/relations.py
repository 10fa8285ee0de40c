"""Operations in which each object acts on a partner from a second set."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, chain, product, repeat

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import (
    NONE,
    STEPS,
    ZERO,
    Point,
    box_around,
    commonest,
    drawn,
    moved,
    points_of,
    require_same_shape,
    turned_about,
)
from tests.kernels.references.segment import SQUARE, cells_of
from tests.kernels.references.things import fitted

KEYS = {
    "same_shape": lambda thing: thing.shape,
    "same_size": lambda thing: len(thing.ink),
    "same_outline": lambda thing: thing.outline,
    "same_holes": lambda thing: thing.hole_count,
}
RANK_STEPS = {"same_rank": 0, "next": 1, "previous": -1}
TESTS = {
    "same_color": lambda a, b: a.color in b.ink.values() or b.color in a.ink.values(),
    "in_line": lambda a, b: 0 in a.box.gap_to(b.box),
    "inside": lambda a, b: a.box.encloses(b.box),
    "around": lambda a, b: b.box.encloses(a.box),
    "same_row": lambda a, b: a.box.gap_to(b.box).row == 0,
    "same_column": lambda a, b: a.box.gap_to(b.box).col == 0,
    "nearest": lambda a, b: True,
    "furthest": lambda a, b: True,
    "touching": lambda a, b: any(p + step in b.cells for p in a.ink for step in STEPS),
    "other_color": lambda a, b: a.color != b.color,
    "same_marks": lambda a, b: a.minor == b.minor != NONE,
}


def _hole_shape(thing):
    points = points_of(thing.holes)
    return tuple(p - box_around(points).corner for p in points)


def _related(things, others, relation):
    """For each object, the others that are in the relation to it."""
    if relation in KEYS:
        keys = list(zip(others, map(KEYS[relation], others), strict=True))
        return [[b for b, key in keys if key == own] for own in map(KEYS[relation], things)]
    if relation == "wired":
        wires, _ = ndimage.label(things.grid != things.background, SQUARE)
        return [[b for b in others if wires[a.first] == wires[b.first] != 0] for a in things]
    if relation == "fills_hole":
        own, theirs = ([(t, t.shape, _hole_shape(t)) for t in each] for each in (things, others))
        return [[b for b, s, h in theirs if s == hole or h == shape] for _, shape, hole in own]
    return [[b for b in others if TESTS[relation](a, b)] for a in things]


def _distance(a, b):
    return a.box.gap_to(b.box).length(), (b.box.double_center - a.box.double_center).length()


def _by_legend(things, others, key):
    """Of the others that differ in the key, the nearest to any object that agrees in it."""

    def meaning(value):
        signs = [sign for sign in things.scene if getattr(sign, key) == value]
        unlike = [other for other in others if getattr(other, key) != value]
        return min(product(signs, unlike), key=lambda pair: _distance(*pair), default=[None])[-1]

    meanings = {value: meaning(value) for value in {getattr(thing, key) for thing in things}}
    return [(thing, meanings[getattr(thing, key)]) for thing in things]


def _chosen(thing, candidates, extreme):
    distinct = (other for other in candidates if (other.box, other.ink) != (thing.box, thing.ink))
    return extreme(distinct, key=lambda other: _distance(thing, other), default=None)


def _partners(things, others, relation):
    require_same_shape(things.grid, others.grid)
    if relation in RANK_STEPS:
        shift = RANK_STEPS[relation]
        passed = others.members[shift:] + others.members[:shift]
        return list(zip(things, chain(passed, repeat(None)), strict=False))
    if relation.startswith("by_"):
        return _by_legend(things, others, relation.removeprefix("by_"))
    extreme = max if relation == "furthest" else min
    related = zip(things, _related(things, others, relation), strict=True)
    return [(thing, _chosen(thing, candidates, extreme)) for thing, candidates in related]


def _draw_pairs(things, others, relation, marks_for):
    pairs = _partners(things, others, relation)
    return drawn(things.grid, (marks_for(thing, other) for thing, other in pairs if other))


def color_from(things, others, relation):
    def painted(thing, other):
        color = commonest(other.ink.values(), but=thing.color)
        return dict.fromkeys(thing.cells, other.color if color == NONE else color)

    return _draw_pairs(things, others, relation, painted)


def aim_at(things, others, relation, sense):
    def aimed(thing, other):
        way = thing.box.gap_to(other.box) if other else ZERO
        if other and way == ZERO:
            way = other.box.double_center - thing.box.double_center
        step = way.sign() * (1 if sense == "toward" else -1)
        return replace(thing, headings=() if step == ZERO else (step,))

    return things.with_members(aimed(*pair) for pair in _partners(things, others, relation))


def _part_box(thing, color):
    return box_around([p for p, c in thing.cells.items() if c == color] or thing.cells)


def copy_from(things, others, relation, style):
    def copy(thing, other):
        if style in ("corner", "stretched", "tiled", "inside"):
            return fitted(other.sprite, thing.box, style)
        anchor = NONE
        if style.startswith("on_color"):
            anchor = next((c for c in thing.ink.values() if c in other.ink.values()), other.minor)
        marks = moved(other.ink, _part_box(other, anchor).shift_onto(_part_box(thing, anchor)))
        return dict.fromkeys(marks, thing.color) if style.endswith("recolored") else marks

    return _draw_pairs(things, others, relation, copy)


def align_with(things, others, relation, side):
    def aligned(thing, other):
        if side == "center":
            return moved(thing.ink, thing.box.shift_onto(other.box))
        if side == "mark":
            return moved(thing.ink, other.box.corner - _part_box(thing, other.color).corner)
        by = getattr(other.box, side) - getattr(thing.box, side)
        return moved(thing.ink, (by, 0) if side in ("top", "bottom") else (0, by))

    return _draw_pairs(things, others, relation, aligned)


def _shift(span, goal, level):
    """The move along one axis, for spans that include both ends."""
    (first, last), (start, end) = span, goal
    before, after = start - 1 - last, end + 1 - first
    return {
        "keep": 0,
        "near": before if last < start else after if first > end else 0,
        "far": after if last < start else before if first > end else 0,
        "start": start - first,
        "center": (start + end - first - last) // 2,
        "end": end - last,
        "before": before,
        "after": after,
        "inside_start": start - first + 1,
        "inside_end": end - last - 1,
        "within": start - first if first < start else min(0, end - last),
    }[level]


def move_to(things, others, relation, rows, columns, mover="own"):
    def placed(thing, other):
        a, b = (thing, other) if mover == "own" else (other, thing)
        down = _shift(a.box[::2], b.box[::2], rows)
        return moved(a.ink, (down, _shift(a.box[1::2], b.box[1::2], columns)))

    return _draw_pairs(things, others, relation, placed)


def extrapolate(things, others, relation, shape):
    def series(thing, other):
        marks, by = thing.ink, thing.box.corner - other.box.corner
        if shape == "partner":
            # The first copy starts where the object does, as seen from the partner.
            gap = other.box.gap_to(thing.box)
            down, across = gap.sign()
            marks = dict.fromkeys(other.ink, thing.color)
            by = gap + Point(down * (other.box.height - 1), across * (other.box.width - 1))
        copies = range(1, max(things.grid.shape)) if by != ZERO else ()
        return {p + by * n: color for n in copies for p, color in marks.items()}

    return _draw_pairs(things, others, relation, series)


def _key_pairs(grid, key):
    step = Point(0, 1) if key.box.width == 2 else Point(1, 0) if key.box.height == 2 else None
    if step is None:
        return [(key.color, key.minor)]
    return [(grid[p], grid[p + step]) for p in key.cells if key.box.depth(p + step) >= 0]


def apply_key(layer, keys, reading):
    require_same_shape(layer, keys.grid)
    result = np.full(layer.shape, NONE)
    for first, second in (pair for key in keys for pair in _key_pairs(keys.grid, key)):
        if {first, second}.isdisjoint({NONE, keys.background}):
            if reading != "backward":
                result[layer == first] = second
            if reading != "forward":
                result[layer == second] = first
    return np.where(cells_of(keys), NONE, result)


def _turn_across(box, mirror):
    gap = box.gap_to(mirror)
    if gap == ZERO:
        return "up_down" if mirror.width > mirror.height else "left_right"
    return "left_right" if gap.row == 0 else "up_down" if gap.col == 0 else "half"


def mirror_about(things, others, relation, style):
    def images(thing, other):
        turns = {
            "across": [_turn_across(thing.box, other.box)],
            "fourfold": ["left_right", "up_down", "half"],
            "rotations": ["left", "right", "half"],
        }.get(style, [style])
        center = other.box.double_center
        return {turned_about(center, p, how): c for how in turns for p, c in thing.ink.items()}

    return _draw_pairs(things, others, relation, images)


def _steps(way, route):
    rows, cols = abs(way.row), abs(way.col)
    down, across = Point(way.sign().row, 0), Point(0, way.sign().col)
    diagonal = [down + across] * min(rows, cols)
    straight = [down if rows > cols else across] * abs(rows - cols)
    return {
        "row_first": [across] * cols + [down] * rows,
        "column_first": [down] * rows + [across] * cols,
        "diagonal_first": diagonal + straight,
        "straight_first": straight + diagonal,
    }[route]


def _route(start, goal, route):
    """Without the goal."""
    way = goal - start
    if route != "direct":
        return list(accumulate(_steps(way, route), initial=start))[:-1]
    steps = max(map(abs, way))
    # Halves are rounded toward the goal.
    return [
        start + [np.sign(x) * int(Fraction(abs(x) * n, steps) + Fraction(1, 2)) for x in way]
        for n in range(steps)
    ]


def path_to(things, others, relation, route):
    def ink_on(points):
        return sum(things.grid[p] != things.background for p in points)

    def path(thing, other):
        routes = ["row_first", "column_first"] if route == "clear" else [route]
        points = min((_route(thing.box.center, other.box.center, r) for r in routes), key=ink_on)
        return {p: thing.color for p in points if things.grid[p] == things.background}

    return _draw_pairs(things, others, relation, path)
