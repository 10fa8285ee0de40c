"""Distances as the crow flies, and the middle of the grid to measure from."""

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import NONE


def middle(grid, which):
    mask = np.zeros(grid.shape, bool)
    mask[tuple(slice((n - (which == "all")) // 2, n // 2 + 1) for n in grid.shape)] = True
    return mask


def radius(where, rounding):
    if not where.any():
        return np.full(where.shape, NONE)
    distances = ndimage.distance_transform_edt(~where)
    return (np.ceil if rounding == "up" else np.floor)(distances).astype(int)
