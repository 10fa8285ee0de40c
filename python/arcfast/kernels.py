"""Fitness and connected components, for one grid or for many. See docs/kernels.md."""

from arcfast._core import (
    MAX_SIDE,
    VECTOR_BYTES,
    apply_batch,
    fitness,
    fitness_batch,
    fitness_parts,
    fitness_parts_batch,
    label,
    label_batch,
)

__all__ = [
    "MAX_SIDE",
    "VECTOR_BYTES",
    "apply_batch",
    "fitness",
    "fitness_batch",
    "fitness_parts",
    "fitness_parts_batch",
    "label",
    "label_batch",
]
