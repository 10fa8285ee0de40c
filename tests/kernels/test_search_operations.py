"""Each operation of the search against its reference, on scenes that bring out every choice."""

import itertools
import zlib

import numpy as np
import pytest
from arcfast import dsl
from arcfast.operations import OPERATIONS

from tests.kernels.references import REFERENCES
from tests.kernels.references.things import Things
from tests.kernels.scenes import NATIVE, Call, pick, scenes_for

CALLS = 60
CALLS_PER_CHOICE = 12
MOST_DRAWS = 2000
DTYPES = {"Layer": np.int16, "Measure": np.int16, "Mask": bool}


def observed(functions, things):
    """All that sets objects apart: cells, order, background, headings and those left out."""
    each = [functions["nth"](things, n) for n in range(functions["count"](things, "objects"))]
    return [
        *(functions["cells_of"](thing).tolist() for thing in each),
        *(functions["advance"](thing, 1).tolist() for thing in each),
        functions["cells_of"](functions["rest"](things)).tolist(),
    ]


def outcome(run):
    """A call's result in a form that `==` compares."""
    try:
        result = run()
    except ValueError:
        return ValueError
    if isinstance(result, dsl.Objects | Things):
        return observed(REFERENCES if isinstance(result, Things) else NATIVE, result)
    return (result.shape, result.tolist()) if isinstance(result, np.ndarray) else result


def is_fruitful(operation, call):
    try:
        result = call.native()
    except ValueError:
        return False
    if isinstance(result, dsl.Objects):
        return dsl.count(result, "objects") > 0
    if isinstance(result, np.ndarray):
        return (result != (False if operation.result == "Mask" else -1)).any()
    return result is not None


def variations(operation, call, index):
    """The call with each other choice for one parameter."""
    before, (own, *after) = call.arguments[:index], call.arguments[index:]
    others = [choice for choice in operation.parameters[index].choices if choice != own]
    return {choice: Call(call.name, (*before, choice, *after)) for choice in others}


def draws(operation, random, fixed):
    """Calls with the choices that `fixed` gives by position, and the rest left to chance."""
    scenes = scenes_for(operation)
    for _ in range(MOST_DRAWS):
        scene = pick(random, scenes)
        arguments = [
            pick(random, p.choices) if p.choices else scene.argument(random, p.type)
            for p in operation.parameters
        ]
        yield Call(operation.name, tuple(fixed.get(n, a) for n, a in enumerate(arguments)))
    pytest.fail(f"the scenes are too poor to bring out {operation.name} with {fixed}")


def telling_calls(operation, random, index, choice):
    """Fruitful calls with one choice, enough for each rival choice to give something else."""
    fruitful = (c for c in draws(operation, random, {index: choice}) if is_fruitful(operation, c))
    untold = set(operation.parameters[index].choices) - {choice}
    for n, call in enumerate(fruitful):
        result, rivals = outcome(call.native), variations(operation, call, index)
        told = {rival for rival in untold if outcome(rivals[rival].native) != result}
        untold -= told
        if told or n < CALLS_PER_CHOICE:
            yield call
        elif not untold:
            return


def calls(operation):
    random = np.random.default_rng(zlib.crc32(operation.name.encode()))
    # Some are not sifted, or an operation that wrongly found nothing would go unseen.
    yield from itertools.islice(draws(operation, random, {}), CALLS)
    fruitful = (call for call in draws(operation, random, {}) if is_fruitful(operation, call))
    yield from itertools.islice(fruitful, CALLS // 2)
    for index, parameter in enumerate(operation.parameters):
        for choice in parameter.choices:
            yield from telling_calls(operation, random, index, choice)


def owed_dtype(operation, call):
    given = zip(operation.parameters, call.arguments, strict=True)
    first_picture = next((a.dtype for p, a in given if p.type == "Picture"), np.uint8)
    if operation.result == "Measure" and call.native().max(initial=0) >= 2**15:
        return np.int32
    return DTYPES.get(operation.result, first_picture)


@pytest.mark.parametrize(
    "operation", [each for each in OPERATIONS if not each.classic], ids=lambda each: each.name
)
def test_agrees_with_its_reference(operation):
    for call in calls(operation):
        actual = outcome(call.native)
        assert actual == outcome(call.reference), repr(call)
        if isinstance(actual, tuple):
            assert call.native().dtype == owed_dtype(operation, call), repr(call)


def _row_of_cells(count):
    return Call("objects", (np.ones((1, count), int), "cells"))


def _bar_and_pair(length):
    return np.array([[1] * length + [0, 1, 1]])


NOISE = np.random.default_rng(0).integers(0, 3, (20, 20))
CORRIDOR = np.arange(300)[None] == 0
AT_LIMITS = [
    Call("reading_order", (NOISE,)),
    Call("steps_to", (CORRIDOR, "left")),
    Call("distance", (CORRIDOR, "cross")),
    Call("measure", (Call("objects", (NOISE, "colors")), "area")),
    Call("objects", ((np.indices((12, 12)) // 2).sum(0) % 2, "rectangles")),
    Call("complete_like", (Call("nth", (Call("objects", (NOISE, "colors")), 0)), "any")),
    Call("denoise", (np.ones((1, 65), int), "shifts")),
    Call("place_in_grid", (NOISE, "cell")),
    Call("measure", (Call("objects", (NOISE, "colors")), "outline")),
    *(Call("bars", (Call("objects", (np.ones((32, n), int),)), "cells")) for n in (32, 33)),
    *(
        Call("assemble", (Call("objects", (NOISE[:1, :n] + 1, "cells")), "rectangle"))
        for n in (1, 12, 13)
    ),
    *(Call("apply_each", (Call("objects", (NOISE, "colors")), np.ones_like, n)) for n in (30, 31)),
    *(Call("wholes", (_row_of_cells(n),)) for n in (30, 31)),
    *(Call("wholes", (Call("objects", (_bar_and_pair(n),)),)) for n in (99, 100)),
    *(Call("pack_by_side", (_row_of_cells(n),)) for n in (1, 2, 9, 10)),
    *(Call("dock", (_row_of_cells(n), np.ones((1, n), bool))) for n in (100, 101)),
    Call("steps_along", (Call("objects", (np.ones((17, 17), int),)), "first")),
]


@pytest.mark.parametrize("call", AT_LIMITS, ids=lambda call: call.name)
def test_agrees_at_limits_that_small_scenes_never_reach(call):
    assert outcome(call.native) == outcome(call.reference)


def test_a_series_of_open_shapes_stays_open():
    grid = np.array([[1, 0, 0, 0] * 3, [1, 0, 0, 0] * 3, [1, 1, 1, 0] * 3])
    begun = grid * (np.arange(12) < 8)
    more = dsl.continue_series(dsl.objects(begun), "once")
    assert dsl.cover(begun, more).tolist() == grid.tolist()


def test_objects_that_stop_short_do_not_land_on_each_other():
    things = dsl.aim(dsl.objects([[1, 0, 2, 0, 0, 0, 0]]), "right")
    assert dsl.slide(things, "short").tolist() == [[-1, -1, -1, 1, -1, 2, -1]]


def test_background_is_not_a_wire():
    things = dsl.objects([[0, 1, 2, 0]], "patches")
    assert dsl.color_from(things, things, "wired").tolist() == [[-1, 2, 1, -1]]


@pytest.mark.parametrize("growth", ["cone", "spiral_right", "spiral_left"])
@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (9, 2), (2, 9), (17, 23)])
def test_the_last_of_many_growing_figures_lies_on_top(growth, shape):
    random = np.random.default_rng(0)
    grid = random.integers(1, 10, shape) * (random.random(shape) < 0.3)
    for heading, unit in itertools.product(["all", "left", "up_right"], [1, 3]):
        call = Call("progress", (Call("aim", (Call("objects", (grid,)), heading)), growth, unit))
        assert outcome(call.native) == outcome(call.reference), repr(call)
