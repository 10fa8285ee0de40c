"""Fitness, connected components and augmentation, for one grid or many. See docs/kernels.md."""

from arcfast._core import (
    MAX_SIDE,
    VECTOR_BYTES,
    apply_batch,
    augment_batch,
    fitness,
    fitness_batch,
    fitness_parts,
    fitness_parts_batch,
    label,
    label_batch,
    pad_batch,
)

__all__ = [
    "MAX_SIDE",
    "VECTOR_BYTES",
    "apply_batch",
    "augment_batch",
    "fitness",
    "fitness_batch",
    "fitness_parts",
    "fitness_parts_batch",
    "label",
    "label_batch",
    "pad_batch",
]
