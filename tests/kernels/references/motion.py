"""Headings, and the moves and copies that follow them."""

from dataclasses import replace
from itertools import takewhile

from tests.kernels.references.geometry import (
    DIAGONAL,
    DIRECTIONS,
    STEPS,
    STRAIGHT,
    ZERO,
    Point,
    at,
    bounds,
    drawn,
    line_from,
    marks_of,
    moved,
    points_of,
    require_same_shape,
    turned,
    within,
)
from tests.kernels.references.things import with_first_values, with_headings

VERTICAL, HORIZONTAL = STRAIGHT[:2], STRAIGHT[2:]
FIXED = {name: [step] for name, step in DIRECTIONS.items()} | {
    "straight": STRAIGHT,
    "diagonal": DIAGONAL,
    "horizontal": HORIZONTAL,
    "vertical": VERTICAL,
    "all": STEPS,
    "falling": DIAGONAL[:2],
    "rising": DIAGONAL[2:],
}


def _leaning(box, points):
    """The step from the centre of the box toward the mean of the points."""
    row, col = sum((p * 2 - box.double_center for p in points), ZERO)
    return Point(row * (2 * abs(row) >= abs(col)), col * (2 * abs(col) >= abs(row))).sign()


def _nearest_edge(whole, box):
    rooms = box.top, whole.bottom - box.bottom, box.left, whole.right - box.right
    room = dict(zip(STRAIGHT, rooms, strict=True))
    return min(STRAIGHT if box.width > box.height else HORIZONTAL + VERTICAL, key=room.get)


def _openings(thing):
    box = thing.box
    empty = [p for p in box.points() if p not in thing.cells]
    gaps = {step: sum(box.depth(p + step) < 0 for p in empty) for step in STRAIGHT}
    return [step for step in STRAIGHT if gaps[step] == max(gaps.values()) > 0]


def _sole_best(options, score):
    scores = {option: score(option) for option in options}
    best = [option for option in options if scores[option] == max(scores.values())]
    return best if len(best) == 1 else []


def _axis(thing):
    def narrowness(step):
        aside = [p.dot(turned(step, "left")) for p in thing.cells]
        return min(aside) - max(aside)

    return [way for step in _sole_best(STEPS[::2], narrowness) for way in (step, step * -1)]


def _scores(things, thing):
    def room(p, step):
        ahead = line_from(things.grid, p, step)
        return len(list(takewhile(lambda q: things.grid[q] == things.background, ahead)))

    def blocked(p):
        return p not in thing.cells and at(things.grid, p) != things.background

    return {
        "pointed": lambda step: len(thing.tips(step * -1)) - len(thing.tips(step)),
        "free": lambda step: min(room(p, step) for p in thing.tips(step)),
        "from_contact": lambda step: sum(blocked(p - step) for p in thing.cells),
    }


def _headings(things, thing, heading):
    grid, box = things.grid, thing.box
    if heading == "axis":
        return _axis(thing)
    if score := _scores(things, thing).get(heading):
        return _sole_best(STRAIGHT, score)
    if heading in FIXED:
        return FIXED[heading]
    if heading == "opening":
        return _openings(thing)
    if heading in ("lengthwise", "crosswise"):
        sideways = (box.width > box.height) == (heading == "lengthwise")
        return [] if box.width == box.height else HORIZONTAL if sideways else VERTICAL
    marker = _leaning(box, [p for p, color in thing.cells.items() if color == thing.minor])
    weight, edge = _leaning(box, thing.ink), _nearest_edge(bounds(grid), box)
    step = {
        "marker": marker,
        "from_marker": marker * -1,
        "heavy": weight,
        "light": weight * -1,
        "outward": edge,
        "inward": edge * -1,
    }[heading]
    return [] if step == ZERO else [step]


def aim(things, heading):
    return things.with_members(
        replace(thing, headings=tuple(_headings(things, thing, heading))) for thing in things
    )


def advance(things, steps):
    moves = (moved(thing.ink, step * steps) for thing, step in with_headings(things))
    return drawn(things.grid, moves)


def advance_by(things, steps):
    movers = with_first_values(things, steps)
    moves = (moved(thing.ink, step * n) for thing, n in movers for step in thing.headings)
    return drawn(things.grid, moves)


def smear(things, steps):
    trails = (
        moved(thing.ink, step * n)
        for thing, length in with_first_values(things, steps)
        for step in thing.headings
        for n in range(min(length, max(steps.shape)), 0, -1)
    )
    return drawn(things.grid, trails)


def _stride(box, step, spacing):
    return Point(step.row * (box.height + spacing), step.col * (box.width + spacing))


def repeat(things, spacing, times):
    copies = (
        moved(thing.ink, stride * n)
        for thing, step in with_headings(things)
        if (stride := _stride(thing.box, step, spacing)).sign() == step
        for n in ([1] if times == "once" else range(1, max(things.grid.shape)))
    )
    return drawn(things.grid, copies)


def unfold(things, spacing):
    def image(thing, step):
        rows, cols = thing.box.double_center
        mirrored = {
            Point(rows - r if step.row else r, cols - c if step.col else c): color
            for (r, c), color in thing.ink.items()
        }
        return moved(mirrored, _stride(thing.box, step, spacing))

    return drawn(things.grid, (image(*mover) for mover in with_headings(things)))


def _steps_until(hits, until):
    """`hits` says, for each number of steps that stays in the grid, if it meets an obstacle."""
    last = len(hits) - 1
    if until in ("contact", "short"):
        return next((n for n in range(last) if hits[n + 1]), last)
    overlap = next((n for n in range(last) if hits[n]), last)
    beyond = next((n for n in range(overlap, last) if not hits[n]), last)
    return {"edge": last, "overlap": overlap, "beyond": beyond}[until]


def slide(things, until):
    grid, movers = things.grid, with_headings(things)
    obstacles = set(points_of(grid != things.background))
    obstacles -= {p for thing, _ in movers for p in thing.cells}
    landed = []
    for thing, step in sorted(movers, key=lambda mover: -mover[0].box.double_center.dot(mover[1])):
        places = [thing.cells]
        while all(within(grid, p + step) for p in places[-1]):
            places.append(moved(places[-1], step))
        n = _steps_until([not obstacles.isdisjoint(place) for place in places], until)
        n = max(n - 1, 0) if until == "short" else n
        landed.append(moved(thing.ink, step * n))
        if until in ("contact", "short"):
            obstacles.update(places[n])
    return drawn(grid, landed)


def vacate(things, layer, which="all"):
    require_same_shape(things.grid, layer)
    gone = (thing for thing in things if thing.headings or which == "all")
    erased = (dict.fromkeys(thing.cells, things.background) for thing in gone)
    return drawn(layer, [*erased, marks_of(layer)])
