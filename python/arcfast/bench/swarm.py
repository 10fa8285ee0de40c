"""The swarm's velocity update, and its nearest-target selection."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from arcfast.bench.case import Case, Contest, Rival, limit, same

_DIMENSIONS = 768
_W, _C1, _C2 = 0.5, 1.5, 1.5


def cases() -> Iterable[Case]:
    for particles in (6, 4096):
        data = f"{particles:,} particles of {_DIMENSIONS}"
        yield Case("PSO step with projection", data, partial(_pso_step, particles))
    yield Case("Nearest-target selection", "a default swarm run's adds and queries", _selection)


def _pso_step(particles: int, _: ExitStack) -> Contest:
    from arcfast.optimize import pso_step

    random = np.random.default_rng(0)
    shape = particles, _DIMENSIONS
    x, own, ours_v, ours_out, v, out = (random.random(shape, np.float32) for _ in range(6))
    v[:] = ours_v
    best, (r1, r2) = own[0].copy(), random.random((2, particles))
    steps = max(1, 2000 // particles)

    def ours() -> NDArray[np.float32]:
        for _ in range(steps):
            pso_step(x, ours_v, own, best, r1, r2, _W, _C1, _C2, ours_out)
        return ours_out

    def in_place() -> NDArray[np.float32]:
        for _ in range(steps):
            np.multiply(v, _W, out=v)
            for towards, pull in (own, _C1 * r1), (best, _C2 * r2):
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
    """Repeats, on a new archive, the adds and queries of each step of a run."""
    from arcfast import _core
    from arcfast.optimize import Archive
    from arcfast.solver import load_settings, solve_task
    from arcfast.tasks import load_tasks

    # A task of middling size that the swarm does not solve, so that it uses its whole budget.
    puzzle = load_tasks("arc1/train:06df4c85")[0].puzzle
    result = solve_task(puzzle, load_settings(strategy="swarm"))
    batches = [
        _core.embed_behaviours([c.outputs + c.predictions for c in found], _DIMENSIONS)
        for _, found in groupby(result.candidates, key=lambda candidate: candidate.step)
    ]
    paths = [[stop.candidate for stop in path] for path in result.paths]
    targets = np.random.default_rng(0).random((len(paths), _DIMENSIONS), np.float32)

    def select() -> list[list[int | None]]:
        archive, chosen = Archive(_DIMENSIONS), []
        for step, vectors in enumerate(batches):
            archive.add(vectors)
            chosen.append(archive.nearest(targets, [set(path[:step]) for path in paths]))
        return chosen

    def in_numpy() -> list[NDArray[np.intp]]:
        archive, size, chosen = np.empty((sum(map(len, batches)), _DIMENSIONS), np.float32), 0, []
        for step, vectors in enumerate(batches):
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            archive[size : size + len(vectors)] = vectors / np.where(lengths > 0, lengths, 1)
            size += len(vectors)
            cosines = targets @ archive[:size].T
            for row, path in zip(cosines, paths, strict=True):
                row[[number for number in path[:step] if number < size]] = -np.inf
            chosen.append(cosines.argmax(axis=1))
        return chosen

    everything = np.concatenate(batches)

    def agrees(ours: list[list[int]], theirs: list[list[int]]) -> bool:
        """Programs that behave alike tie, so their vectors are compared, not their numbers."""
        return same(everything[np.array(ours)], everything[np.array(theirs)])

    return Contest(select, [Rival("NumPy", in_numpy, agrees)])
