"""The NumPy and SciPy peers that are longer than one expression, written for speed.

Each serves only the arguments that the benchmarks pass, and checks nothing.
"""

from typing import Any

import numpy as np
from scipy import ndimage

from arcfast.bench.grids import Array

_CROSS = ndimage.generate_binary_structure(2, 1)


def background(grid: Array) -> int:
    return 0 if np.count_nonzero(grid) < grid.size else int(np.bincount(grid.ravel()).argmax())


def translate(grid: Array) -> Array:
    result = np.zeros(grid.shape, grid.dtype)
    result[1:, 2:] = grid[:-1, :-2]
    return result


def pad(grid: Array) -> Array:
    height, width = grid.shape
    result = np.zeros((height + 2, width + 2), grid.dtype)
    result[1:-1, 1:-1] = grid
    return result


def recolor(grid: Array, old: int = 1, new: int = 2) -> Array:
    result = grid.copy()
    result[grid == old] = new
    return result


def get_color(grid: Array) -> int:
    counts = np.bincount(grid.ravel())
    counts[0] = 0
    return int(counts.argmax())


def get_centroid(grid: Array) -> tuple[float, float]:
    rows, cols = grid.nonzero()
    count = len(rows) or 1
    return np.add.reduce(rows) / count, np.add.reduce(cols) / count


def flood_fill(grid: Array) -> Array:
    labels, _ = ndimage.label(grid == grid[0, 0], _CROSS)
    result = grid.copy()
    result[labels == 1] = 5
    return result


def fill_enclosed_regions(grid: Array) -> Array:
    height, width = grid.shape
    blank = np.ones((height + 2, width + 2), bool)
    blank[1:-1, 1:-1] = grid == background(grid)
    labels, _ = ndimage.label(blank, _CROSS)
    result = grid.copy()
    result[labels[1:-1, 1:-1] > 1] = 4
    return result


def label(grid: Array, blank: int = 0) -> tuple[Array, int]:
    """One call of SciPy's labeller, on a grid with a cell for each link between equal cells."""
    height, width = grid.shape
    linked = np.zeros((2 * height - 1, 2 * width - 1), bool)
    filled = linked[::2, ::2] = grid != blank
    linked[1::2, ::2] = (grid[1:] == grid[:-1]) & filled[1:]
    linked[::2, 1::2] = (grid[:, 1:] == grid[:, :-1]) & filled[:, 1:]
    labels, count = ndimage.label(linked, _CROSS)
    return labels[::2, ::2], count


def find_objects(grid: Array) -> list[dict[str, Any]]:
    labels, count = label(grid, background(grid))
    objects = []
    for number, (down, across) in enumerate(ndimage.find_objects(labels, count), 1):
        inside = labels[down, across] == number
        rows, cols = inside.nonzero()
        pixels = list(
            zip((rows + down.start).tolist(), (cols + across.start).tolist(), strict=True)
        )
        objects.append(
            {
                "color": grid.item(pixels[0]),
                "pixels": pixels,
                "bbox": (down.start, across.start, down.stop - 1, across.stop - 1),
                "subgrid": grid[down, across] * inside,
            }
        )
    return objects


def _content_box(grid: Array) -> tuple[int, int, int, int] | None:
    blank = background(grid)
    rows, cols = (grid != blank if blank else grid).nonzero()
    return (rows[0], cols[cols.argmin()], rows[-1], cols[cols.argmax()]) if len(rows) else None


def bounding_box(grid: Array) -> tuple[int, int, int, int]:
    return _content_box(grid) or (0, 0, 0, 0)


def crop_to_content(grid: Array) -> Array:
    box = _content_box(grid)
    return (grid[box[0] : box[2] + 1, box[1] : box[3] + 1] if box else grid).copy()


def symmetrize(grid: Array) -> Array:
    half = (len(grid) + 1) // 2
    result = grid.copy()
    result[half:] = np.where(grid[half:], grid[half:], grid[::-1][half:])
    return result


def gravity(grid: Array) -> Array:
    result = np.zeros(grid.shape, grid.dtype)
    filled = grid.T != 0
    result.T[np.sort(filled, axis=1, kind="stable")] = grid.T[filled]
    return result


def gravity_batch(stack: Array) -> Array:
    result = np.zeros(stack.shape, stack.dtype)
    filled = stack.mT != 0
    heights = np.arange(stack.shape[1], 0, -1, dtype=np.uint8)  # of each row, above the floor
    result.mT[heights <= filled.sum(2, np.uint8, keepdims=True)] = stack.mT[filled]
    return result


def rotate_batch(stack: Array) -> Array:
    return np.rot90(stack, axes=(1, 2)).copy()


def detect_grid_layout(grid: Array) -> tuple[int, int] | None:
    rows = np.count_nonzero((grid == grid[:, :1]).all(1) * grid[:, 0])
    cols = np.count_nonzero((grid == grid[0]).all(0) * grid[0])
    return (int(rows) + 1, int(cols) + 1) if rows or cols else None


def _period(grid: Array) -> int:
    length, cells = len(grid), grid.tobytes()
    for period in range(1, length // 2 + 1):
        if length % period == 0 and cells.startswith(cells[len(cells) // length * period :]):
            return period
    return length


def find_periodicity(grid: Array) -> tuple[int, int] | None:
    periods = _period(grid), _period(grid.T)
    return None if periods == grid.shape else periods


def fitness(predicted: Array, target: Array, target_counts: Array | None = None) -> float:
    """A caller that uses one target many times can count its colours once, and pass them in."""
    (tall, wide), (height, width) = predicted.shape, target.shape
    rows, cols = min(tall, height), min(wide, width)
    dimension = rows / max(tall, height) * cols / max(wide, width)
    first = np.bincount(predicted.ravel(), minlength=10)
    second = np.bincount(target.ravel(), minlength=10) if target_counts is None else target_counts
    color = np.count_nonzero(first * second) / np.count_nonzero(first + second)
    matches = np.count_nonzero(predicted[:rows, :cols] == target[:rows, :cols])
    return float(0.2 * dimension + 0.3 * color + 0.5 * matches / target.size)


def fitness_batch(predictions: Array, target: Array) -> Array:
    """For predictions of the target's shape."""
    cells, wanted = predictions.reshape(len(predictions), -1), target.ravel()
    matches = np.add.reduce((cells == wanted).view(np.uint8), axis=1, dtype=np.uint16)
    found, palette = (
        np.bitwise_or.reduce(np.left_shift(1, each, dtype=np.uint16, casting="unsafe"), axis=-1)
        for each in (cells, wanted)
    )
    color = np.bitwise_count(found & palette) / np.bitwise_count(found | palette)
    scores: Array = 0.2 + 0.3 * color + 0.5 / target.size * matches
    return scores


# Each turn of the last two axes, as mirrors and then whether to transpose.
_TURNS = [
    (np.s_[..., ::down, ::across], transposes)
    for transposes in (False, True)
    for down in (1, -1)
    for across in (1, -1)
]


def pad_batch(grids: list[Array]) -> Array:
    result = np.full((len(grids), 30, 30), 10, np.uint8)
    for index, grid in enumerate(grids):
        height, width = grid.shape
        result[index, :height, :width] = grid
    return result


def augment_and_pad(grids: list[Array], turns: Array, palettes: Array) -> Array:
    result = np.full((len(grids), 30, 30), 10, np.uint8)
    for index, (grid, turn, palette) in enumerate(
        zip(grids, turns.tolist(), palettes, strict=True)
    ):
        mirrors, transposes = _TURNS[turn]
        cells = palette.take(grid)[mirrors]
        if transposes:
            cells = cells.T
        height, width = cells.shape
        result[index, :height, :width] = cells
    return result


def _with_padding(palettes: Array) -> Array:
    return np.pad(palettes, ((0, 0), (0, 1)), constant_values=10)


def augment_each(stack: Array, turns: Array, palettes: Array) -> Array:
    result = np.empty_like(stack)
    for index, (turn, palette) in enumerate(
        zip(turns.tolist(), _with_padding(palettes), strict=True)
    ):
        mirrors, transposes = _TURNS[turn]
        cells = palette.take(stack[index])[mirrors]
        result[index] = cells.T if transposes else cells
    return result


def augment_by_turn(stack: Array, turns: Array, palettes: Array) -> Array:
    result, tables = np.empty_like(stack), _with_padding(palettes)
    for turn, (mirrors, transposes) in enumerate(_TURNS):
        [chosen] = np.nonzero(turns == turn)
        cells = tables.take(stack[chosen] + (chosen * tables.shape[1])[:, None, None])[mirrors]
        result[chosen] = cells.mT if transposes else cells
    return result
