"""Cell-by-cell logic: comparisons, masks, tables and painting."""

import numpy as np

from tests.kernels.references.geometry import NONE, each_cell, require, require_same_shape


def is_color(layer, color):
    return layer == color


def equals(values, n):
    return values == n


def above(values, n):
    return values > n


def below(values, n):
    return values < n


def same(a, b):
    require_same_shape(a, b)
    return a == b


def both(a, b):
    require_same_shape(a, b)
    return a & b


def either(a, b):
    require_same_shape(a, b)
    return a | b


def negate(where):
    return ~where


def rank(values, order):
    distinct = sorted(set(values.flat) - {NONE}, reverse=order == "descending")
    middle = (len(distinct) - 1) / 2 if order == "from_middle" else 0
    ranks = {value: int(abs(n - middle)) for n, value in enumerate(distinct)}
    return each_cell(values, lambda p: ranks.get(values[p], NONE))


def modulo(values, n):
    require(n > 0)
    return np.where(values == NONE, NONE, values % n)


def lookup(values, table):
    require(all(color < 10 for color in table.values()))
    return each_cell(values, lambda p: table.get(values[p], NONE))


def only(layer, where):
    require_same_shape(layer, where)
    return np.where(where, layer, NONE)


def cover(canvas, layer):
    require_same_shape(canvas, layer)
    return np.where(layer == NONE, canvas, layer)


def paint(canvas, where, layer):
    return cover(canvas, only(layer, where))


def fill(canvas, where, color):
    require_same_shape(canvas, where)
    return np.where(where, color, canvas)
