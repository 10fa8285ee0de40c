"""Lines that leave objects along their headings."""

from itertools import cycle, takewhile

from tests.kernels.references.geometry import Point, drawn, line_from, turned, within
from tests.kernels.references.segment import cells_of
from tests.kernels.references.things import with_headings


def _origins(thing, step, origin):
    return {
        "tip": thing.tips(step),
        "front": [p for p in thing.cells if p + step not in thing.cells],
        "center": [thing.box.center],
        "marker": [p for p, color in thing.cells.items() if color == thing.minor],
    }[origin]


def _deflected(grid, free, p, step, stop):
    """The step that a ray takes after being stopped at `p`, if it goes on."""
    if stop != "bounce":
        return turned(step, stop.removeprefix("turn_")) if within(grid, p + step) else None
    down, across = Point(step.row, 0), Point(0, step.col)
    if 0 in step or free(p + down) == free(p + across):
        return None
    return down - across if free(p + down) else across - down


def _winding(grid, free, p, step, stop):
    path, seen = [], set()
    if not free(p + step):
        return path
    for _ in range(2 * sum(grid.shape)):
        seen.add((p, step))
        while free(p + step):
            path.append(p := p + step)
        step = _deflected(grid, free, p, step, stop)
        if step is None or (p, step) in seen:
            break
    return path


def _ray(things, thing, start, step, stop):
    def free(p):
        return p in thing.cells or (within(grid, p) and grid[p] == things.background)

    grid = things.grid
    color = thing.color if grid[start] == things.background else grid[start]
    if stop in ("bounce", "turn_left", "turn_right"):
        return dict.fromkeys(_winding(grid, free, start, step, stop), color)
    line = line_from(grid, start, step)
    clear = list(takewhile(free, line))
    struck = line[len(clear) :][:1]
    if stop in ("struck", "last"):
        return dict.fromkeys(struck if stop == "struck" else [start, *clear][-1:], color)
    if stop == "pattern":
        behind = [p for p in line_from(grid, start, step * -1) if thing.box.depth(p) >= 0]
        marks = zip(line, cycle(grid[p] for p in [*reversed(behind), start]))
        return {p: color for p, color in marks if p not in thing.cells}
    points = {
        "edge": line,
        "obstacle": clear,
        "reached": clear if struck else [],
        "dotted": line[1::2],
        "once": line[:1],
    }[stop]
    return {p: color for p in points if p not in thing.cells}


def rays(things, stop, origin="tip"):
    cast = (
        _ray(things, thing, start, step, stop)
        for thing, step in with_headings(things)
        for start in _origins(thing, step, origin)
    )
    return drawn(things.grid, cast)


def link(things, style):
    grid, present = things.grid, cells_of(things)

    def bridge(start, step):
        color, line = grid[start], line_from(grid, start, step)
        if style == "through":
            end = next((p for p in line if present[p] and grid[p] == color), None)
        else:
            end = next((p for p in line if grid[p] != things.background), None)
        if end is None or not present[end]:
            return {}
        between = line[: line.index(end)]
        half, odd = divmod(len(between), 2)
        points = {
            "same_color": between if grid[end] == color else [],
            "different": between if grid[end] != color else [],
            "midpoint": between[half : half + odd],
            "halves": between[:half],
        }.get(style, between)
        return dict.fromkeys(points, color)

    bridges = (bridge(p, step) for thing, step in with_headings(things) for p in thing.cells)
    return drawn(grid, bridges)
