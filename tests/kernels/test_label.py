import numpy as np
import pytest
from arcfast import kernels
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from tests.kernels.strategies import grids, quick


def assert_matches_scipy(grid, connectivity, background):
    cells = np.array(grid, np.int64)
    structure = ndimage.generate_binary_structure(2, connectivity // 4)
    numbered = np.zeros(cells.shape, np.int32)
    for color in set(np.unique(cells).tolist()) - {background}:
        labels, _ = ndimage.label(cells == color, structure)
        numbered += np.where(labels, labels + numbered.max(), 0)
    order = {0: 0}
    wanted = [order.setdefault(number, len(order)) for number in numbered.ravel().tolist()]

    labels, count = kernels.label(grid, connectivity, background)
    assert (labels.dtype, labels.shape, count) == (np.int32, cells.shape, len(order) - 1)
    assert labels.ravel().tolist() == wanted


@settings(quick, max_examples=200)
@given(grids(), st.sampled_from([4, 8]), st.sampled_from([0, 0, 1, None, -1, 255, 256]))
def test_any_grid(grid, connectivity, background):
    assert_matches_scipy(grid, connectivity, background)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_noise_of_every_width(connectivity):
    random = np.random.default_rng(0)
    for width in (*range(1, 140), 1024):
        grid = random.choice(np.uint8([0, 1, 1, 1, 2]), (random.integers(2, 40), width))
        assert_matches_scipy(grid, connectivity, [0, None][width % 2])


def test_defaults_and_a_bad_connectivity():
    assert kernels.label([[1, 0], [0, 1]])[0].tolist() == [[1, 0], [0, 2]]
    with pytest.raises(ValueError, match="4 or 8"):
        kernels.label([[1]], connectivity=2**32 + 4)
