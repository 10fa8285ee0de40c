"""Each classic DSL operation, beside its best NumPy forms that return a fresh array."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import numpy as np

from arcfast import dsl, kernels
from arcfast.bench.case import Case, Contest, Rival, limit, same
from arcfast.bench.grids import LAYOUTS, Array, blocky_grids, each, random_stack, real_grids

# Our call, then NumPy's forms, on a grid `g` and a second one `h` of its shape. Where none is
# given, it is the function of that name in numpy_forms.
CALLS = {
    "crop(g, 0, 1, 9, 12)": ["g[:9, 1:12].copy()"],
    "rotate(g)": ["g.T[::-1].copy()"],
    "flip(g, 1)": ["g[:, ::-1].copy()"],
    "translate(g, 1, 2)": [],
    "scale(g, 2)": ["g.repeat(2, 1).repeat(2, 0)"],
    "tile(g, 2, 2)": ["np.tile(g, (2, 2))", "np.concatenate((np.concatenate((g, g), 1),) * 2)"],
    "pad(g, 1, 1, 1, 1)": [],
    "safe_neighbors(g, 0, 1)": ["g[:2, :3].copy()"],
    "recolor(g, 1, 2)": ["recolor(g)", "np.where(g == 1, 2, g)"],
    "mask(g, h)": ["np.where(h, g, 0)", "g * h.astype(bool)"],
    "overlay(g, h)": ["np.where(h, h, g)", "g * np.logical_not(h) + h"],
    "get_color(g)": [],
    "get_size(g)": ["np.count_nonzero(g)"],
    "get_centroid(g)": [],
    "flood_fill(g, 0, 0, 5)": [],
    "fill_enclosed_regions(g, 4)": [],
    "find_objects(g)": [],
    "bounding_box(g)": [],
    "crop_to_content(g)": [],
    "symmetrize(g)": [],
    "gravity(g)": [],
    "detect_grid_layout(g)": [],
    "find_periodicity(g)": [],
}
_SIZES: dict[str, Callable[[], list[Array]]] = {
    "ARC-AGI-1": lambda: real_grids()[::3],
    "1x1": partial(blocky_grids, 50, 1, 1),
    "13x7": partial(blocky_grids, 100, 13, 7),
    "30x30": partial(blocky_grids, 100, 30, 30),
    "255x255": partial(blocky_grids, 2, 255, 255),
}


@cache
def _pairs(size: str, layout: str) -> list[tuple[Any, Any]]:
    convert = LAYOUTS[layout]
    return [(convert(grid), convert(grid[::-1].copy())) for grid in _SIZES[size]()]


def _same_objects(ours: Iterable[Any], theirs: Iterable[Any]) -> bool:
    def fields(results: Iterable[Any]) -> list[Any]:
        return [
            (each["color"], np.array(sorted(each["pixels"])), each["bbox"], each["subgrid"])
            for objects in results
            for each in objects
        ]

    return same(fields(ours), fields(theirs))


def _calls(call: str, size: str, layout: str, _: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    name, pairs = call.partition("(")[0], _pairs(size, layout)
    forms = CALLS[call] or [f"{name}(g)"]
    if layout == "lists":
        forms = [_from_lists(form, "h" in call.partition("(")[2]) for form in forms]
    agrees = _same_objects if name == "find_objects" else same
    rivals = [Rival("NumPy", each("g, h", pairs, f, vars(numpy_forms)), agrees) for f in forms]
    if layout != "lists":
        rivals.append(limit("copying only", each("g, h", pairs, "g.copy()", {})))
    return Contest(each("g, h", pairs, call, vars(dsl)), rivals, len(pairs))


def _from_lists(form: str, uses_both: bool) -> str:
    second = "np.array(h)" if uses_both else "h"
    return f"(lambda g, h: {form})(np.array(g), {second})"


def _batch(call: str, threads: int | None, _: ExitStack) -> Contest:
    from arcfast.bench import numpy_forms

    stack = random_stack(10_000, 30, 30)
    operation, theirs = getattr(dsl, call), getattr(numpy_forms, f"{call}_batch")
    rivals = [Rival("NumPy", partial(theirs, stack)), limit("copying only", stack.copy)]
    ours = partial(kernels.apply_batch, operation, stack, threads=threads)
    return Contest(ours, rivals, len(stack))


def cases() -> Iterator[Case]:
    inputs = [(size, layout) for size in _SIZES for layout in ("uint8", "int64")]
    for size, layout in (*inputs, ("ARC-AGI-1", "strided"), ("ARC-AGI-1", "lists")):
        main = layout == "uint8" and size in ("ARC-AGI-1", "255x255")
        for call in CALLS:
            prepare = partial(_calls, call, size, layout)
            name = call.partition("(")[0]
            yield Case("Classic DSL operations", f"{size}, {layout}", prepare, name, main)
    for call in ("rotate", "gravity"):
        yield Case(f"apply_batch of {call}", "10,000 of 30x30", partial(_batch, call, 1), main=True)
    yield Case(
        "apply_batch of gravity", "10,000 of 30x30, every core", partial(_batch, "gravity", None)
    )
