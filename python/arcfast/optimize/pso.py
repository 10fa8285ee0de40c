"""The particle swarm's velocity update and projection, as one Numba kernel."""

import math

import numba
import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def pso_step(
    positions: Vectors,
    velocities: Vectors,
    own_bests: Vectors,
    swarm_best: Vectors,
    r1: NDArray[np.float64],
    r2: NDArray[np.float64],
    w: float = 0.5,
    c1: float = 1.5,
    c2: float = 1.5,
    out: Vectors | None = None,
) -> Vectors:
    """Updates `velocities` in place and returns each particle's target on the unit sphere.

        v = w v + c1 r1 (own_best - x) + c2 r2 (swarm_best - x)
        target = (x + v) / |x + v|, or zero where x + v is zero

    The arrays are (particles, dimensions), except `swarm_best` (dimensions,) and the random
    factors `r1` and `r2` (particles,). The targets go to `out` if it is given.
    """
    if out is None:
        out = np.empty_like(positions)
    if out.dtype.kind != "f" or velocities.dtype.kind != "f":
        raise TypeError("pso_step takes float arrays")
    try:
        _step(positions, velocities, own_bests, swarm_best, r1, r2, w, c1, c2, out)
    except numba.TypingError:
        raise TypeError(
            "pso_step takes 2-D float32 or float64 arrays, but 1-D for swarm_best, r1 and r2; "
            "velocities and out must be writable"
        ) from None
    return out


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _step(
    positions: Vectors,
    velocities: Vectors,
    own_bests: Vectors,
    swarm_best: Vectors,
    r1: NDArray[np.float64],
    r2: NDArray[np.float64],
    w: float,
    c1: float,
    c2: float,
    out: Vectors,
) -> None:
    particles, dimensions = positions.shape
    if not positions.shape == velocities.shape == own_bests.shape == out.shape:
        raise ValueError("positions, velocities, own_bests and out must have one shape")
    if len(swarm_best) != dimensions or len(r1) != particles or len(r2) != particles:
        raise ValueError("swarm_best needs a value for each dimension, r1 and r2 for each particle")
    real = out.dtype.type
    inertia = real(w)
    for i in range(particles):
        own_pull, swarm_pull = real(c1 * r1[i]), real(c2 * r2[i])
        square = real(0)
        for d in range(dimensions):
            x = positions[i, d]
            v = (
                inertia * velocities[i, d]
                + own_pull * (own_bests[i, d] - x)
                + swarm_pull * (swarm_best[d] - x)
            )
            velocities[i, d] = v
            out[i, d] = x + v
            square += (x + v) * (x + v)
        scale = real(1 / math.sqrt(square) if square > 0 else 0)
        for d in range(dimensions):
            out[i, d] *= scale
