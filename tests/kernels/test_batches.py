"""Batches give what a loop gives, on any number of threads and from several at once."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arcfast import dsl, kernels

STACK = np.random.default_rng(0).integers(0, 3, (3000, 12, 11), np.uint8)
MIXED = [STACK[0], STACK[1, :3].tolist(), STACK[2].T.astype(np.int16), STACK[3, :0]]
assert_equal = np.testing.assert_equal


@pytest.mark.parametrize("threads", [1, 3, None])
def test_stacks(threads):
    labels, counts = kernels.label_batch(STACK, 8, 1, threads=threads)
    wanted = [kernels.label(grid, 8, 1) for grid in STACK]
    assert np.array_equal(labels, [each for each, _ in wanted])
    assert counts.tolist() == [count for _, count in wanted]

    padded = kernels.apply_batch(dsl.pad, STACK.astype(np.int16), 1, fill=-1, threads=threads)
    assert padded.dtype == np.int16
    assert np.array_equal(padded, [dsl.pad(grid.tolist(), 1, fill=-1) for grid in STACK])
    assert kernels.apply_batch(dsl.get_size, STACK, threads=threads) == [*map(dsl.get_size, STACK)]

    scores = kernels.fitness_batch(np.tile(STACK, (15, 1, 1)), STACK[0], threads=threads)
    assert scores.tolist() == [kernels.fitness(grid, STACK[0]) for grid in STACK] * 15


def test_lists_of_mixed_grids():
    labels, counts = kernels.label_batch(MIXED)
    assert_equal(list(zip(labels, counts, strict=True)), [kernels.label(grid) for grid in MIXED])
    for operation in dsl.crop_to_content, dsl.find_objects, dsl.find_periodicity:
        assert_equal(kernels.apply_batch(operation, MIXED), [operation(grid) for grid in MIXED])
    dtypes = [grid.dtype for grid in kernels.apply_batch(dsl.flip, MIXED)]
    assert dtypes == [np.uint8, np.int64, np.int16, np.uint8]


def test_empty_batches():
    assert kernels.apply_batch(dsl.flip, []) == []
    assert len(kernels.apply_batch(dsl.flip, STACK[:0])) == 0
    assert kernels.label_batch(STACK[:0])[0].shape == (0, 12, 11)
    assert kernels.fitness_batch([], STACK[0]).shape == (0,)


def test_the_first_grid_at_fault_is_named():
    grids = [*STACK[:2000], *STACK[2000:, :1]]
    with pytest.raises(ValueError, match="grid 2000: base and top"):
        kernels.apply_batch(dsl.overlay, grids, STACK[0], threads=4)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: kernels.apply_batch(dsl.crop_to_content, STACK[:, :2, :2]), ValueError, "list"),
        (lambda: kernels.apply_batch(np.flip, STACK), TypeError, "function of arcfast.dsl"),
        (lambda: kernels.apply_batch(dsl.flip), TypeError, "needs an operation and grids"),
        (lambda: kernels.apply_batch(dsl.flip, STACK, 1, 1), TypeError, "too many"),
        (lambda: kernels.apply_batch(dsl.scale, STACK), TypeError, "'factor'"),
        (lambda: kernels.label_batch(STACK[0]), ValueError, "3 dimensions, not 2"),
        (lambda: kernels.label_batch(STACK, threads=0), ValueError, "at least 1"),
        (lambda: kernels.fitness_batch([STACK[0], None], STACK[0]), TypeError, "NoneType"),
        (lambda: kernels.fitness_batch(3, STACK[0]), TypeError, "not iterable"),
    ],
)
def test_bad_batches(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_concurrent_threads_get_their_own_results():
    def work(shift):
        stack = STACK[:1500] + np.uint8(shift)
        fallen = kernels.apply_batch(dsl.gravity, stack, bg_color=shift)
        return fallen, kernels.label_batch(stack)[0], kernels.fitness_batch(stack, STACK[0])

    with ThreadPoolExecutor(4) as pool:
        assert_equal(list(pool.map(work, range(8))), [work(shift) for shift in range(8)])


def test_a_batch_lets_other_threads_run():
    """With the switch interval this long, only a call that releases the GIL lets `other` in."""
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    other.start()
    stack, interval = np.tile(STACK, (10, 1, 1)), sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        go.set()
        for _ in range(2000):
            kernels.fitness_batch(stack, STACK[0], threads=1)
            if ran.is_set():
                break
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
