import numpy as np
import pytest
from arcfast import kernels
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.strategies import grids, quick, shapes

filled_shapes = shapes.filter(all)


def reference(predicted, target):
    predicted, target = np.array(predicted, np.int64), np.array(target, np.int64)
    least = np.minimum(predicted.shape, target.shape)
    most = np.maximum(predicted.shape, target.shape)
    first, second = set(predicted.flat), set(target.flat)
    overlap = np.s_[: least[0], : least[1]]
    matches = (predicted[overlap] == target[overlap]).sum()
    return (least / most).prod(), len(first & second) / len(first | second), matches / target.size


@settings(quick, max_examples=150)
@given(st.data(), filled_shapes)
def test_one_pair(data, shape):
    predicted = data.draw(grids(st.just(shape) | shapes))
    target = data.draw(grids(st.just(shape)))
    dimension, color, pixel = parts = reference(predicted, target)
    assert kernels.fitness_parts(predicted, target) == parts
    assert kernels.fitness(predicted, target) == 0.2 * dimension + 0.3 * color + 0.5 * pixel
    assert kernels.fitness(target, target) == 1


def test_one_odd_cell_is_seen_wherever_it_lies():
    for size in range(2, 140):
        target = np.full((1, size), 5, np.uint8)
        for color in (0, 1, 8, 9, 10, 17, 133):
            stack = np.where(np.eye(size, dtype=bool), np.uint8(color), target)[:, None]
            parts = kernels.fitness_parts_batch(stack, target)
            assert (parts == (1, 0.5, (size - 1) / size)).all()


@pytest.mark.parametrize("shape", [(64, 63), (64, 64), (127, 64), (255, 64), (256, 64), (181, 183)])
def test_no_counter_overflows_where_nearly_every_cell_matches(shape):
    target = np.full(shape, 3, np.uint8)
    stack = np.stack([target] * 11)
    stack[:, -1, -1] = range(11)
    wanted = [list(reference(predicted, target)) for predicted in stack]
    assert kernels.fitness_parts_batch(stack, target).tolist() == wanted


@settings(quick)
@given(st.lists(grids(), max_size=4), grids(filled_shapes))
def test_a_list_of_mixed_grids(predictions, target):
    wanted = [list(reference(predicted, target)) for predicted in predictions]
    assert kernels.fitness_parts_batch(predictions, target).tolist() == wanted
    totals = [kernels.fitness(predicted, target) for predicted in predictions]
    assert kernels.fitness_batch(iter(predictions), target).tolist() == totals


@pytest.mark.parametrize("shape", [(5, 7), (3, 9)])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, ">i2"])
@pytest.mark.parametrize("view", [np.s_[:], np.s_[::-2], np.s_[:, ::-1], np.s_[:0]])
def test_a_stack(shape, dtype, view):
    random = np.random.default_rng(0)
    stack = random.integers(0, 11, (150, 5, 7)).astype(dtype)[view]
    target = random.integers(0, 4, shape)
    wanted = np.reshape([reference(predicted, target) for predicted in stack], (-1, 3))
    np.testing.assert_array_equal(kernels.fitness_parts_batch(stack, target), wanted, strict=True)


VIEWS = {
    "plain": lambda stack: stack,
    "window": lambda stack: np.pad(stack, 1, constant_values=99)[1:-1, 1:-1, 1:-1],
    "every other": lambda stack: stack.repeat(2, 0)[::2],
    "mirrored": lambda stack: stack[:, :, ::-1],
    "backwards": lambda stack: stack[::-1, ::-1, ::-1],
    "transposed": lambda stack: stack.transpose(0, 2, 1),
    "turned": lambda stack: np.rot90(stack, axes=(1, 2)),
    "fortran": np.asfortranarray,
    "broadcast": lambda stack: np.broadcast_to(stack[:, :, :1], stack.shape),
    # What lies between the cells is not a colour, and must not be read as part of one.
    **{
        f"step {step}": lambda stack, step=step: np.stack([~stack] * (step - 1) + [stack], axis=-1)[
            ..., -1
        ]
        for step in (2, 3, 4, 8)
    },
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u4", "i8"])
def test_stacks_in_every_layout(view, dtype):
    random = np.random.default_rng(0)
    for shape in (1, 1), (1, 17), (33, 1), (3, 3), (5, 9), (9, 18), (30, 30), (4, 70):
        cells = random.integers(0, 5, (40, *shape))
        # Each is a colour in its lowest byte or half, or would saturate to a byte.
        for index, odd in zip((20, 29, 35, 39), (-1, 257, 2**16 + 1, 2**32 + 1), strict=True):
            cells[index].flat[-1 if index == 39 else random.integers(cells[0].size)] = odd
        stack = VIEWS[view](cells.astype(dtype))
        target = random.choice([0, 1, 3, 255], stack.shape[1:])
        wanted = [reference(predicted, target) for predicted in stack]
        assert list(map(tuple, kernels.fitness_parts_batch(stack, target))) == wanted
        totals = [0.2 * dimension + 0.3 * color + 0.5 * pixel for dimension, color, pixel in wanted]
        assert kernels.fitness_batch(stack, target).tolist() == totals
        assert kernels.fitness_batch(list(stack), target).tolist() == totals


def test_an_empty_target_is_refused():
    for predicted in [[1]], [[-1]]:
        with pytest.raises(ValueError, match="target has no cells"):
            kernels.fitness(predicted, [[]])
