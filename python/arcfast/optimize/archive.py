"""An exact nearest-neighbour index of directions."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import faiss
import numpy as np
from numpy.typing import ArrayLike, NDArray


class Archive:
    """Vectors, numbered from 0 as they are added and compared by cosine."""

    def __init__(self, dimensions: int) -> None:
        if dimensions < 1:
            raise ValueError(f"an archive needs at least one dimension, not {dimensions}")
        self._index = faiss.IndexFlatIP(dimensions)

    def __len__(self) -> int:
        return int(self._index.ntotal)

    def add(self, vectors: ArrayLike) -> range:
        """Adds rows, scaled to unit length (a zero vector stays zero). Returns their numbers."""
        rows, first = self._rows(vectors), len(self)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        self._index.add(rows / np.where(lengths > 0, lengths, 1))
        return range(first, len(self))

    def vectors(self, numbers: Sequence[int]) -> NDArray[np.float32]:
        if not all(0 <= number < len(self) for number in numbers):
            raise IndexError(f"the archive holds {len(self)} vectors, numbered from 0")
        found: NDArray[np.float32] = self._index.reconstruct_batch(numbers)
        return found

    def nearest(
        self, targets: ArrayLike, exclude: Sequence[Collection[int]] | None = None
    ) -> list[int | None]:
        """For each target, the nearest vector outside its `exclude`; None if there is none."""
        rows = self._rows(targets)
        barred = [()] * len(rows) if exclude is None else exclude
        with _one_thread():
            _, found = self._index.search(rows, max(map(len, barred), default=0) + 1)
        return [
            next((number for number in numbers if number >= 0 and number not in skip), None)
            for numbers, skip in zip(found.tolist(), barred, strict=True)
        ]

    def _rows(self, vectors: ArrayLike) -> NDArray[np.float32]:
        rows = np.array(vectors, np.float32, order="C", ndmin=2)
        if rows.shape[1:] != (self._index.d,):
            raise ValueError(f"expected vectors of size {self._index.d}, got shape {rows.shape}")
        if not np.isfinite(rows).all():
            raise ValueError("vectors must be finite")
        return rows


@contextmanager
def _one_thread() -> Iterator[None]:
    """A swarm's queries are tiny, and idle OpenMP threads spin on cores that other tasks need."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)
