from collections import Counter

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import require, require_size


def _background(grid, given=None):
    if given is not None:
        return given
    return 0 if (grid == 0).any() else get_color(grid)


def crop(grid, r1, c1, r2, c2):
    return grid[r1:r2, c1:c2]


def rotate(grid, n=1):
    return np.rot90(grid, n)


def flip(grid, axis=0):
    require(-2 <= axis <= 1)
    return np.flip(grid, axis)


def translate(grid, dr, dc, fill=0):
    result = np.full_like(grid, fill)
    for (r, c), cell in np.ndenumerate(grid):
        if 0 <= r + dr < grid.shape[0] and 0 <= c + dc < grid.shape[1]:
            result[r + dr, c + dc] = cell
    return result


def scale(grid, factor):
    return _repeated(grid, factor, factor, lambda: grid.repeat(factor, 0).repeat(factor, 1))


def tile(grid, n_rows, n_cols):
    return _repeated(grid, n_rows, n_cols, lambda: np.tile(grid, (n_rows, n_cols)))


def _repeated(grid, down, across, repeat):
    require(down >= 0 and across >= 0)
    shape = grid.shape[0] * down, grid.shape[1] * across
    require_size(*shape)
    return repeat() if all(shape) else np.zeros(shape, int)


def pad(grid, top=0, bottom=0, left=0, right=0, fill=0):
    require(min(top, bottom, left, right) >= 0)
    require_size(top + grid.shape[0] + bottom, left + grid.shape[1] + right)
    return np.pad(grid, ((top, bottom), (left, right)), constant_values=fill)


def safe_neighbors(grid, r, c, size=1):
    require(size >= 0)
    rows = [i for i in range(grid.shape[0]) if abs(i - r) <= size]
    cols = [i for i in range(grid.shape[1]) if abs(i - c) <= size]
    return grid[np.ix_(rows, cols)]


def recolor(grid, from_color, to_color):
    return np.where(grid == from_color, to_color, grid)


def mask(grid, mask_grid, fill=0):
    require(grid.shape == mask_grid.shape)
    return np.where(mask_grid == 0, fill, grid)


def overlay(base, top, transparent=0):
    require(base.shape == top.shape)
    return np.where(top == transparent, base, top)


def get_color(obj):
    counts = Counter(obj[obj != 0].tolist())
    return max(sorted(counts), key=counts.get, default=0)


def get_size(obj):
    return int(np.count_nonzero(obj))


def get_centroid(obj):
    return tuple(np.argwhere(obj).mean(axis=0).tolist()) if obj.any() else (0.0, 0.0)


def flood_fill(grid, row, col, new_color):
    require(-grid.shape[0] <= row < grid.shape[0] and -grid.shape[1] <= col < grid.shape[1])
    if row < 0 or col < 0:
        return grid
    labels, _ = ndimage.label(grid == grid[row, col])
    return np.where(labels == labels[row, col], new_color, grid)


def fill_enclosed_regions(grid, fill_color, bg_color=None):
    if grid.size == 0:
        return grid
    walls = grid != _background(grid, bg_color)
    return np.where(ndimage.binary_fill_holes(walls) & ~walls, fill_color, grid)


def find_objects(grid, background=None):
    left = {p: int(v) for p, v in np.ndenumerate(grid)}
    blank = _background(grid, background)
    objects = []
    for start, color in list(left.items()):
        pixels, stack = [], [start]
        while stack and color != blank:
            r, c = stack.pop()
            if left.get((r, c)) == color:
                del left[r, c]
                pixels.append((r, c))
                stack += [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
        if pixels:
            inside = np.zeros(grid.shape, bool)
            inside[tuple(np.transpose(pixels))] = True
            box = _box(inside)
            subgrid = _inside(grid * inside, box)
            objects.append({"color": color, "pixels": pixels, "bbox": box, "subgrid": subgrid})
    return objects


def _box(cells):
    points = np.argwhere(cells)
    return (*points.min(0).tolist(), *points.max(0).tolist()) if len(points) else None


def _inside(grid, box):
    top, left, bottom, right = box
    return grid[top : bottom + 1, left : right + 1]


def bounding_box(grid, color=None):
    return _box(grid != _background(grid) if color is None else grid == color) or (0, 0, 0, 0)


def crop_to_content(grid):
    box = _box(grid != _background(grid))
    return _inside(grid, box) if box else grid


def symmetrize(grid, axis=1):
    if axis == 2:
        return symmetrize(symmetrize(grid, 0), 1)
    if axis == 0:
        return symmetrize(grid.T, 1).T
    result = grid.copy()
    for r in range(len(grid) // 2 if axis == 1 else 0):
        result[-1 - r] = np.where(grid[-1 - r] == 0, grid[r], grid[-1 - r])
    return result


def gravity(grid, direction="down", bg_color=0):
    axis = 0 if direction in ("up", "down") else 1
    last = (grid != bg_color) == (direction in ("down", "right"))
    return np.take_along_axis(grid, np.argsort(last, axis, kind="stable"), axis)


def detect_grid_layout(grid):
    parts = tuple(
        1 + sum(len(set(line)) == 1 and line[0] != 0 for line in lines.tolist())
        for lines in (grid, grid.T)
    )
    return None if parts == (1, 1) else parts


def find_periodicity(grid):
    def period(rows):
        divisors = (p for p in range(1, len(rows)) if len(rows) % p == 0)
        return next((p for p in divisors if rows[:p] * (len(rows) // p) == rows), len(rows))

    periods = period(grid.tolist()), period(grid.T.tolist())
    return None if periods == grid.shape else periods
