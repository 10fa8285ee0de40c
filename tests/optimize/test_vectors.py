import numpy as np
import pytest
from arcfast.optimize import Archive, pso_step


def swarm_arrays(particles, dimensions, dtype=np.float32):
    random = np.random.default_rng(particles)
    x, v, own = random.normal(size=(3, particles, dimensions)).astype(dtype)
    return x, v, own, random.normal(size=dimensions).astype(dtype), *random.random((2, particles))


@pytest.mark.parametrize(("particles", "dimensions"), [(6, 768), (1, 1), (33, 5), (0, 4)])
def test_step_follows_the_formula(particles, dimensions):
    x, v, own, best, r1, r2 = swarm_arrays(particles, dimensions)
    before = x.copy()
    velocity = 0.4 * v + 1.1 * r1[:, None] * (own - x) + 1.9 * r2[:, None] * (best - x)
    target = (x + velocity) / np.linalg.norm(x + velocity, axis=1, keepdims=True)
    np.testing.assert_allclose(pso_step(x, v, own, best, r1, r2, 0.4, 1.1, 1.9), target, atol=1e-5)
    np.testing.assert_allclose(v, velocity, atol=1e-5)
    np.testing.assert_array_equal(x, before)


def test_a_zero_vector_stays_zero():
    x, v, own = np.zeros((3, 2, 4), np.float32)
    assert not pso_step(x, v, own, x[0], np.ones(2), np.ones(2)).any()


@pytest.mark.parametrize("argument", range(6))
def test_step_refuses_shapes_that_disagree(argument):
    arrays = list(swarm_arrays(3, 4))
    arrays[argument] = arrays[argument][:-1]
    with pytest.raises(ValueError, match=r"shape|each"):
        pso_step(*arrays)


def test_step_refuses_integers():
    with pytest.raises(TypeError, match="float"):
        pso_step(*swarm_arrays(3, 4, np.int64))


@pytest.mark.parametrize("dimensions", [2, 384, 768])
def test_nearest_is_by_cosine_and_honours_exclusions(dimensions):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(50, dimensions)) * random.uniform(0.1, 9, (50, 1))
    targets = random.normal(size=(6, dimensions))
    archive = Archive(dimensions)
    assert (archive.add(vectors[:20]), archive.add(vectors[20:])) == (range(20), range(20, 50))
    order = np.argsort(-targets @ (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).T)
    assert archive.nearest(targets) == order[:, 0].tolist()
    barred = [set(row[:n].tolist()) for n, row in enumerate(order)]
    assert archive.nearest(targets, barred) == order.diagonal().tolist()


def test_nearest_of_nothing_is_none():
    archive = Archive(2)
    assert archive.nearest([[1, 0]]) == [None]
    archive.add([[0, 0]])
    assert archive.nearest([[1, 0], [1, 0]], [{0}, set()]) == [None, 0]
    assert not archive.vectors([0]).any()


def test_archive_refuses_bad_vectors():
    with pytest.raises(ValueError, match="size 2"):
        Archive(2).add([[1, 2, 3]])
    with pytest.raises(ValueError, match="finite"):
        Archive(2).add([[1, np.nan]])
    with pytest.raises(IndexError):
        Archive(2).vectors([0])
