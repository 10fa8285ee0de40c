"""Walkers that leave objects along their headings, and react to what they meet."""

from itertools import dropwhile, takewhile

from tests.kernels.references.geometry import bounds, drawn, line_from, turned, within
from tests.kernels.references.things import with_headings


def _onward(grid, free, p, step, reaction):
    """The places and headings that a walker may have next."""
    if free(p + step):
        return [(p + step, step)]
    if not within(grid, p + step):
        return []
    left, right = turned(step, "left"), turned(step, "right")
    if reaction == "corridor":
        runs = {
            side: len(list(takewhile(free, line_from(grid, p, side)))) for side in (left, right)
        }
        return [(p, side) for side in runs if runs[side] > runs[side * -1]]
    sides = {"detour_left": [left], "detour_right": [right]}.get(reaction, [left, right])
    return [(p + side, side if reaction == "split" else step) for side in sides if free(p + side)]


def _winding(grid, free, start, step, reaction, seen):
    """A walker ends where it joins the track of an earlier one, which `seen` holds."""
    track, states = [], [(start, step)]
    for p, way in states:
        if (p, way) not in seen:
            seen.add((p, way))
            onward = _onward(grid, free, p, way, reaction)
            # It does not turn on the spot that it started from.
            states += [state for state in onward if not p == state[0] == start]
            track += [q for q, _ in onward if q != p]
    return track


def _wall(grid, end, step):
    whole, beyond = bounds(grid), end + step
    return [
        p
        for p in whole.points()
        if (p.row == end.row and not 0 <= beyond.row <= whole.bottom)
        or (p.col == end.col and not 0 <= beyond.col <= whole.right)
    ]


def _track(things, thing, start, step, reaction, seen):
    def free(p):
        return p in thing.cells or (within(grid, p) and grid[p] == things.background)

    grid = things.grid
    color = thing.color if grid[start] == things.background else grid[start]
    line = line_from(grid, start, step)
    if reaction == "tinted":
        return {p: (color := color if free(p) else grid[p]) for p in line}
    points = {
        "within": lambda: takewhile(lambda p: grid[p] == grid[line[0]], line),
        "beyond": lambda: filter(free, dropwhile(free, line)),
        "wall": lambda: _wall(grid, [start, *line][-1], step),
    }.get(reaction, lambda: _winding(grid, free, start, step, reaction, seen))()
    return dict.fromkeys(points, color)


def walk(things, reaction):
    tracks = []
    for thing, step in with_headings(things):
        seen = set()
        for tip in thing.tips(step):
            track = _track(things, thing, tip, step, reaction, seen)
            tracks.append({p: color for p, color in track.items() if p not in thing.cells})
    return drawn(things.grid, tracks)
