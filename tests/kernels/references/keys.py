"""Tables of colours that are read from the grid itself."""

from tests.kernels.references.geometry import NONE, commonest, each_cell, rarest, require_same_shape


def color_like(values, layer, vote="commonest"):
    require_same_shape(values, layer)
    winner = commonest if vote == "commonest" else rarest
    colors = {value: winner(layer[values == value]) for value in set(values.flat) - {NONE}}
    return each_cell(values, lambda p: colors.get(values[p], NONE))


def _listed(key, listing):
    colors = [color for thing in key for color in thing.ink.values()]
    if listing.startswith("colors"):
        colors = list(dict.fromkeys(colors))
    return colors[::-1] if listing.endswith("reversed") else colors


def color_by(values, key, listing, first=0):
    colors = _listed(key, listing) or [NONE]
    return each_cell(
        values, lambda p: NONE if values[p] == NONE else colors[(values[p] - first) % len(colors)]
    )


def cycle_colors(layer, key, steps):
    colors = _listed(key, "colors")
    later = {color: colors[(n + steps) % len(colors)] for n, color in enumerate(colors)}
    return each_cell(layer, lambda p: later.get(layer[p], NONE))
