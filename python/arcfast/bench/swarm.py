"""The swarm's velocity update, and its nearest-target selection."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

import numpy as np
from numpy.typing import NDArray

from arcfast.bench.case import Case, Contest, Rival, limit

_DIMENSIONS = 768  # of a text model's embedding
# The size of a swarm's run under the default settings.
_PARTICLES, _STEPS, _CANDIDATES_PER_STEP = 6, 10, 30
_INERTIA, _OWN_PULL, _SWARM_PULL = 0.5, 1.5, 1.5
_ROWS_PER_RUN = 2000  # a small swarm takes several steps, so that a run is long enough to time


def cases() -> Iterable[Case]:
    for particles in (_PARTICLES, 4096):
        data = f"{particles:,} particles of {_DIMENSIONS}"
        yield Case(
            "Swarm velocity update",
            data,
            partial(_pso_step, particles),
            main=particles > _PARTICLES,
        )
    data = f"{_PARTICLES} particles, up to {_STEPS * _CANDIDATES_PER_STEP} candidates"
    yield Case("Nearest-target selection", data, _selection, main=True)


def _pso_step(particles: int, _: ExitStack) -> Contest:
    from arcfast.optimize import pso_step

    random = np.random.default_rng(0)
    shape = particles, _DIMENSIONS
    x, own, ours_v, ours_out, v, out = (random.random(shape, np.float32) for _ in range(6))
    v[:] = ours_v
    best, (r1, r2) = own[0].copy(), random.random((2, particles))
    steps = max(1, _ROWS_PER_RUN // particles)

    def ours() -> NDArray[np.float32]:
        for _ in range(steps):
            pso_step(x, ours_v, own, best, r1, r2, _INERTIA, _OWN_PULL, _SWARM_PULL, ours_out)
        return ours_out

    def in_place() -> NDArray[np.float32]:
        for _ in range(steps):
            np.multiply(v, _INERTIA, out=v)
            for towards, pull in (own, _OWN_PULL * r1), (best, _SWARM_PULL * r2):
                np.subtract(towards, x, out=out)
                np.multiply(out, pull.astype(np.float32)[:, None], out=out)
                np.add(v, out, out=v)
            np.add(x, v, out=out)
            np.multiply(out, (1 / np.sqrt(np.vecdot(out, out)))[:, None], out=out)
        return out

    def reading() -> object:
        return [np.maximum.reduce(array, None) for array in (x, own, ours_v, ours_out)]

    rivals = [Rival("in-place NumPy", in_place)]
    if steps == 1:  # too large for the caches
        rivals.append(limit("reading only", reading))
    return Contest(ours, rivals, items=steps)


def _selection(_: ExitStack) -> Contest:
    """At each step, adds the new candidates and finds each particle's nearest unvisited one."""
    from arcfast.optimize import Archive

    random = np.random.default_rng(0)
    batches = random.standard_normal((_STEPS, _CANDIDATES_PER_STEP, _DIMENSIONS), np.float32)
    targets = random.standard_normal((_PARTICLES, _DIMENSIONS), np.float32)
    # Particle p has visited candidate p of each earlier step.
    paths = [
        range(p, _STEPS * _CANDIDATES_PER_STEP, _CANDIDATES_PER_STEP) for p in range(_PARTICLES)
    ]

    def select() -> list[list[int | None]]:
        archive, chosen = Archive(_DIMENSIONS), []
        for step, vectors in enumerate(batches):
            archive.add(vectors)
            chosen.append(archive.nearest(targets, [set(path[:step]) for path in paths]))
        return chosen

    def in_numpy() -> list[NDArray[np.intp]]:
        archive, chosen = np.empty_like(batches), []
        for step, vectors in enumerate(batches):
            np.divide(vectors, np.linalg.norm(vectors, axis=1, keepdims=True), out=archive[step])
            cosines = products(archive, step)
            for row, path in zip(cosines, paths, strict=True):
                row[path.start : step * path.step : path.step] = -np.inf
            chosen.append(cosines.argmax(axis=1))
        return chosen

    def products(archive: NDArray[np.float32], step: int) -> NDArray[np.float32]:
        return targets @ archive[: step + 1].reshape(-1, _DIMENSIONS).T

    multiplying = limit("the products only", lambda: [products(batches, s) for s in range(_STEPS)])
    return Contest(select, [Rival("NumPy", in_numpy), multiplying], items=_STEPS)
