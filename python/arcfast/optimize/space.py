"""The positions of a swarm's members, and which of them is nearest to a target."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcfast.optimize.archive import Archive
from arcfast.optimize.optimizer import Member, fittest
from arcfast.optimize.problem import T
from arcfast.timing import span

# Enough positions to find a picture's axes, and few enough to cost nothing.
_AXIS_SAMPLES = 64


class Space(Generic[T]):
    """Members with equal embeddings share a place, which the fittest of them represents."""

    def __init__(self, embed: Callable[[Sequence[T]], ArrayLike]) -> None:
        self._embed = embed
        self._archive: Archive | None = None
        self._places: dict[bytes, int] = {}  # by vector
        self._place_of: dict[int, int] = {}  # by member
        self._representatives: list[Member[T]] = []  # by place

    @property
    def archive(self) -> Archive:
        assert self._archive is not None, "the first vectors give the archive its size"
        return self._archive

    def add(self, members: Sequence[Member[T]]) -> None:
        if not members:
            return
        rows = np.asarray(self._embed([member.candidate for member in members]), np.float32)
        if rows.ndim != 2 or len(rows) != len(members):
            raise ValueError(f"the embedder gave shape {rows.shape} for {len(members)} candidates")
        if self._archive is None:
            self._archive = Archive(rows.shape[1])
        new = []
        for index, (member, row) in enumerate(zip(members, rows, strict=True)):
            place = self._places.setdefault(row.tobytes(), len(self._representatives))
            self._place_of[member.id] = place
            if place == len(self._representatives):
                self._representatives.append(member)
                new.append(index)
            else:
                self._representatives[place] = fittest([self._representatives[place], member])
        with span("index", "add"):
            self._archive.add(rows[new])

    def vectors(self, members: Sequence[Member[T]]) -> NDArray[np.float32]:
        return self.archive.vectors([self._place_of[member.id] for member in members])

    def nearest(
        self, targets: NDArray[np.float32], visited: Sequence[Collection[Member[T]]]
    ) -> list[Member[T] | None]:
        """For each target, the nearest member outside the places visited."""
        barred = [{self._place_of[member.id] for member in members} for members in visited]
        with span("index", "nearest"):
            places = self.archive.nearest(targets, barred)
        return [None if place is None else self._representatives[place] for place in places]

    def nearest_of(self, target: NDArray[np.float32], members: Sequence[Member[T]]) -> Member[T]:
        return members[int(np.argmax(self.vectors(members) @ target))]

    def project(self, members: Sequence[Member[T]]) -> NDArray[np.float32]:
        """Their (x, y) on the two axes along which they spread most."""
        points = self.vectors(members)
        points -= points.mean(axis=0)
        sample = points[:: math.ceil(len(points) / _AXIS_SAMPLES)]
        axes = np.linalg.svd(sample, full_matrices=False).Vh[:2]
        return np.pad(points @ axes.T, ((0, 0), (0, 2 - len(axes))))
