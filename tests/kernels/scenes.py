"""Seeded random scenes, and arguments of each of the table's types that suit them."""

import functools
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from arcfast import dsl
from arcfast.operations import OPERATIONS

from tests.kernels.references import REFERENCES
from tests.kernels.references.geometry import TURNS

NATIVE = {operation.name: operation.function for operation in OPERATIONS}
CHOICES = {(each.name, p.name): p.choices for each in OPERATIONS for p in each.parameters}


class Call(NamedTuple):
    """An argument such as Objects is another call, which each side makes for itself."""

    name: str
    arguments: tuple

    def native(self):
        return NATIVE[self.name](*(a.native() if type(a) is Call else a for a in self.arguments))

    def reference(self):
        return REFERENCES[self.name](*map(_for_reference, self.arguments))

    def __repr__(self):
        shown = (a.tolist() if isinstance(a, np.ndarray) else a for a in self.arguments)
        return f"{self.name}({', '.join(map(repr, shown))})"


def _for_reference(argument):
    if isinstance(argument, np.ndarray):
        return argument.astype(bool if argument.dtype == bool else np.int64)
    return argument.reference() if type(argument) is Call else argument


def pick(random, options):
    return options[int(random.random() * len(options))]


def _noise(random, shape, density=0.6, colors=3):
    return random.integers(1, colors + 1, shape) * (random.random(shape) < density)


def _sprite(random):
    if random.random() < 0.25:
        inside = _noise(random, random.integers(1, 4, 2), 0.3, colors=2)
        return np.pad(inside, 1, constant_values=pick(random, [2, 3]))
    shape = random.integers(1, 4, 2)
    return _noise(random, shape, 0.8, colors=pick(random, [1, 2, 3])) * pick(random, [1, 1, 2])


def _sprites(random):
    """A few figures, and copies of the first: whole, turned, recoloured, enlarged or in part."""
    grid, model = np.zeros(random.integers(7, 12, 2), int), _sprite(random)
    copies = [model, np.rot90(model), model + (model > 0), model.repeat(2, 0).repeat(2, 1)]
    copies += [copy * (copy == copy.max()) for copy in copies]
    others = [pick(random, copies) for _ in range(2)] + [_sprite(random) for _ in range(3)]
    for sprite in [model, *others[: random.integers(2, 6)]]:
        for _ in range(4):
            r, c = (random.integers(side - 1) for side in grid.shape)
            area = grid[r : r + sprite.shape[0], c : c + sprite.shape[1]]
            if not area.any():
                area[:] = sprite[: area.shape[0], : area.shape[1]]
                break
    return grid


def _dots(random):
    return _noise(random, random.integers(4, 9, 2), pick(random, [0.15, 0.3, 0.6]))


def _patches(random):
    grid = _noise(random, random.integers(2, 5, 2))
    for axis in (0, 1):
        grid = grid.repeat(random.integers(1, 4, grid.shape[axis]), axis)
    return grid


def _panels(random):
    pitch = random.integers(2, 5, 2)
    grid = _noise(random, pitch * random.integers(1, 4, 2) + 1, 0.4, colors=2)
    grid[:: pitch[0]] = grid[:, :: pitch[1]] = pick(random, [0, 4, 4])
    return pick(random, [grid, grid[1:-1, 1:-1], grid[1:]])


def _ornament(random):
    """A tiling or a symmetric pattern, off centre, and with a flaw or two."""
    side = random.integers(3, 5)
    part = _noise(random, (side, side), 0.8, colors=4)
    grid = pick(
        random,
        [
            np.tile(part[: random.integers(2, 4), :3], (4, 3))[:7, :8],
            np.pad(part, (0, side), "symmetric"),
            np.pad(np.maximum(part, part.T), (0, side - 1), "reflect"),
            np.block([[part, np.rot90(part, 3)], [np.rot90(part), np.rot90(part, 2)]]),
        ],
    )[random.integers(2) :, random.integers(2) :]
    grid.flat[random.integers(grid.size, size=pick(random, [0, 0, 1, 3]))] = 5
    return grid


def _sliver(random):
    return _noise(random, pick(random, [(0, 0), (0, 3), (2, 0), (1, 1), (1, 7), (6, 1), (2, 2)]))


def _spread(random, sprites):
    """In a row or a column, with room between them."""
    height = max(map(len, sprites)) + 1
    tops = [random.integers(height - len(sprite) + 1) for sprite in sprites]
    margins = [((top, height - top - len(s)), (1, 1)) for top, s in zip(tops, sprites, strict=True)]
    return np.rot90(np.hstack(list(map(np.pad, sprites, margins))), random.integers(4))


def _turned(random, sprite):
    return pick(random, [np.asarray] * 6 + list(TURNS.values()))(sprite)


def _cropped(grid):
    return grid[np.ix_(grid.any(1), grid.any(0))]


def _jigsaw(random):
    """A small rectangle, broken into two or three pieces."""
    rows, cols = np.indices((random.integers(2, 4), random.integers(3, 5)))
    cuts = random.integers(1, cols.shape[1], (len(rows), 1))
    whole = 1 + (cols >= cuts) + (cols >= cuts) * (rows == 0) * random.integers(2)
    pieces = [_cropped(whole * (whole == n)) for n in random.permutation(np.unique(whole))]
    return _spread(random, [_turned(random, piece) for piece in pieces])


def _links(random):
    """Pieces of one colour, each with a mark of the piece before it and one of the next."""
    pieces = [np.ones((2, random.integers(2, 4)), int) for _ in range(random.integers(2, 4))]
    for n, (before, after) in enumerate(pairwise(pieces)):
        before[random.integers(2), -1] = after[random.integers(2), 0] = 2 + n
    return _spread(random, [_turned(random, piece) for piece in pieces])


def _sockets(random):
    """A block with a hole, and pieces of which one fills it."""
    plug = _noise(random, random.integers(1, 4, 2), 0.8, colors=1)
    block = np.pad(1 - plug, 1, constant_values=1)
    return _spread(random, [block, 2 * _turned(random, plug), _sprite(random)])


def _legend(random):
    """Pairs side by side, and further off some of their first halves alone."""
    grid = np.zeros((8, 9), int)
    grid[:3:2, :2] = random.permutation(4).reshape(2, 2) + 1
    grid[4:] = random.choice(grid[:3:2, 0], (4, 9)) * (random.random((4, 9)) < 0.15)
    return np.rot90(grid, random.integers(4))


def _frames(random):
    """Rims that hold specks, and that may cross or hold each other."""
    grid = _noise(random, random.integers(7, 11, 2), 0.1)
    for _ in range(random.integers(1, 4)):
        top, left = random.integers(5, size=2)
        area = grid[top : top + random.integers(3, 8), left : left + random.integers(3, 8)]
        area[[0, -1]] = area[:, [0, -1]] = random.integers(1, 4)
    return grid


def _series(random):
    """Blocks or rims whose sizes, gaps and colours change by a rule, with room for more."""
    grid, left = np.zeros((8, 24), int), random.integers(5)
    side, growth, widening = random.integers(1, 4), random.integers(2), random.integers(2)
    colors, hollow = random.integers(1, 4, 2), random.integers(2)
    for n in range(random.integers(2, 4)):
        area = grid[1 : 1 + side, left : left + side]
        area[:] = colors[n % 2]
        area[1:-1, 1:-1] *= 1 - hollow
        left, side = left + side + 1 + n * widening, side + growth
    return np.rot90(grid, random.integers(4))


def _fragments(random):
    """A figure, and parts of it that may be turned or enlarged."""
    model = _noise(random, (3, 3), 0.9)
    parts = [model[: random.integers(1, 4), : random.integers(1, 3)] for _ in range(2)]
    parts[0] = parts[0].repeat(random.integers(1, 3), 0).repeat(random.integers(1, 3), 1)
    return _spread(random, [model, *(_turned(random, part) for part in parts), _sprite(random)])


def _marked(random):
    """Blocks of unlike sizes, each with a mark or a notch."""
    blocks = [np.ones(random.integers(2, 5, 2), int) for _ in range(random.integers(2, 7))]
    for block in blocks:
        block.flat[random.integers(block.size)] = pick(random, [0, 2, 3])
    return _spread(random, blocks)


def _wires(random):
    """Lines of many colours that wind down the page, and may fork or close."""
    wires = [np.zeros((5, 4), int) for _ in range(2)]
    for wire in wires:
        wire[::2] = 1
        wire[1, pick(random, [0, -1, 1, [0, -1]])] = wire[3, pick(random, [0, -1])] = 1
    return _spread(random, [wire * _noise(random, wire.shape, 1, colors=4) for wire in wires])


def _spread_right(grid):
    return np.maximum(grid, np.pad(grid, ((0, 0), (1, 0)))[:, :-1])


def _count_down(grid):
    return grid - (grid > 0)


def _flip_unless_odd(grid):
    return None if grid.sum() % 2 else np.flip(grid)


COMMON = [_sprites] * 6 + [_dots, _patches, _panels, _ornament] * 2 + [_sliver]
RULES = [_spread_right, _count_down, np.sort, np.fliplr, np.transpose, _flip_unless_odd]
PUZZLES = {
    "dock": _sockets,
    "continue_series": _series,
    "wholes": _fragments,
    "pack_by_side": _marked,
    "pile_up": _marked,
    "steps_along": _wires,
    "shift_along": _wires,
}


class Scene:
    """A picture, and for each type of grid some that go with it. Most have its shape."""

    def __init__(self, random, kinds=COMMON):
        plain, names = pick(random, kinds)(random), random.permutation(10)
        names = names.astype(pick(random, [np.uint8, np.int64]))
        grid, ink, chance = names[plain], plain > 0, random.random(plain.shape)
        small = random.integers(1, 4, 2)
        hidden = np.zeros(plain.shape, bool)
        top, left = random.integers(0, 5, 2)
        hidden[top : top + random.integers(2, 6), left : left + random.integers(2, 6)] = True

        self.grid, self.background, self.colors = grid, int(names[0]), names[:5].tolist()
        self.twin = names[np.flip(plain) * 2 % 7]
        # The operations that undo a reduction need a picture of the reduced size.
        reduced = dsl.deduplicate(grid), dsl.keep_lines(grid, ink)
        pictures = [*(9 - each for each in reduced), self.twin, names[_noise(random, small)]]
        masks = [ink, ink, ~ink, plain == 1, plain == 2, hidden, chance < 0.1, chance > 0.3]
        layers = [
            np.where(gaps, -1, grid.astype(int)) for gaps in (hidden, hidden, ~ink, chance < 0.2)
        ]
        measures = [random.integers(-1, 4, plain.shape), random.integers(-1, 8, small)]
        self.grids = {
            "Picture": [grid] * 7 + pictures,
            "Mask": [*masks, *masks, random.random(small) < 0.6],
            "Layer": [*layers, *layers, grid, _noise(random, small) - 1],
            "Measure": [
                *measures,
                plain,
                random.choice([-1, 0, 1, 2, 5, pick(random, [254, 255, 70_000])], plain.shape),
                random.choice([-1, 0, 9, 10, 10, 11, 11, 12], small),
            ],
        }

    def argument(self, random, kind):
        if kind == "Objects":
            return self._objects(random)
        if kind == "Function":
            return pick(random, RULES)
        if kind == "Table":
            return {
                pick(random, [0, 1, 2, 3, 254, 70_000]): int(random.integers(11)) for _ in range(3)
            }
        if kind == "Color":
            return pick(random, [self.background] * 8 + self.colors)
        if kind == "Int":
            usual = [-2, -1, -1, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 7]
            return pick(random, [*usual, *usual, *usual, 255, 1025, 2**20, -(2**20)])
        return pick(random, self.grids[kind])

    def _objects(self, random):
        kinds = ("connected", "multicolor", "adjacent_multicolor") * 6 + CHOICES["objects", "kind"]
        grid = pick(random, [self.grid] * 9 + [self.twin])
        call = Call("objects", (grid, pick(random, kinds), self.background))
        for name, odds, argument in [
            ("select", 0.3, self.argument(random, "Mask")),
            ("nth", 0.15, pick(random, [0, 1, -1])),
            ("sort_by", 0.2, self.grids["Measure"][0]),
            ("aim", 0.9, pick(random, ("all", "straight") * 3 + CHOICES["aim", "heading"])),
        ]:
            if random.random() < odds and _gives_objects(longer := Call(name, (call, argument))):
                call = longer
        return call if _gives_objects(call) else self._objects(random)


class Puzzle(Scene):
    """Its objects are always its few pieces, on which `assemble` never runs out of tries."""

    def _objects(self, random):
        return Call("objects", (self.grid, "multicolor", self.background))


@functools.cache
def _scenes(make, count, *kinds):
    random = np.random.default_rng(0)
    return [make(random, kinds) for _ in range(count)]


def scenes_for(operation):
    """The common scenes, with those that the operation needs and chance would seldom make."""
    if operation.name == "assemble":
        return _scenes(Puzzle, 150, _jigsaw, _links)
    common = _scenes(Scene, 400, *COMMON)
    if operation.name in PUZZLES:
        return common[:100] + _scenes(Puzzle, 100, PUZZLES[operation.name])
    if operation.name in ("objects", "measure", "color_by", "cycle_colors") or any(
        parameter.name == "relation" for parameter in operation.parameters
    ):
        return common + _scenes(Scene, 120, _sockets, _legend, _frames)
    return common


def _gives_objects(call):
    try:
        return call.native() is not None
    except (TypeError, ValueError):
        return False
