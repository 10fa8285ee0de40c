"""Colours and numbers read from a grid."""

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    Point,
    bounds,
    by_frequency,
    commonest,
    rarest,
    require,
)


def common_color(grid, position):
    colors = by_frequency(grid)
    return colors[position] if -len(colors) <= position < len(colors) else None


def color_at(grid, place):
    corner = Point(0 if place.startswith("top") else -1, 0 if place.endswith("left") else -1)
    return int(grid[bounds(grid).center if place == "center" else corner]) if grid.size else None


def _ink(things):
    return [color for thing in things for color in thing.ink.values()]


def color_of(things, which):
    return (commonest if which == "main" else rarest)(_ink(things)) if things else None


def count(things, what):
    return len({"objects": things, "cells": _ink(things), "colors": set(_ink(things))}[what])


def side(grid, which):
    return grid.shape[which == "width"]


def add(a, b):
    require(abs(a + b) <= 2**20)
    return a + b


def subtract(a, b):
    return add(a, -b)


def multiply(a, b):
    require(abs(a * b) <= 2**20)
    return a * b


def divide(a, b):
    require(b > 0)
    return a // b


def largest(values):
    return int(values.max(initial=NONE))


def everywhere(grid, n):
    return np.full(grid.shape, max(n, NONE))


def reading_order(grid):
    return np.arange(grid.size).reshape(grid.shape)
