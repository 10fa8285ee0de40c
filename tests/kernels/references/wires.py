"""Objects that are lines with bends, followed from one end to the other."""

import numpy as np

from tests.kernels.references.geometry import STEPS, STRAIGHT, drawn


def _path(wire):
    """From the first cell with the fewest neighbours. At a fork, the first of the steps wins."""
    path = [min(wire.cells, key=lambda p: sum(p + step in wire.cells for step in STRAIGHT))]
    while onward := [p for step in STEPS if (p := path[-1] + step) in wire.cells and p not in path]:
        path.append(onward[0])
    return path


def steps_along(wires, end):
    def numbered(path):
        rising = np.arange(len(path))
        steps = {"first": rising, "last": rising[::-1], "nearer": np.minimum(rising, rising[::-1])}
        return dict(zip(path, steps[end], strict=True))

    return drawn(wires.grid, (numbered(_path(wire)) for wire in wires))


def shift_along(wires, how):
    def shifted(path):
        own = [wires.grid[p] for p in path]
        colors = {"reversed": own[::-1], "back": np.roll(own, -1), "forward": np.roll(own, 1)}
        return dict(zip(path, colors[how], strict=True))

    return drawn(wires.grid, (shifted(_path(wire)) for wire in wires))
