"""Positions for the swarm: what a program does, or how its source reads."""

import base64
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arcfast import _core
from arcfast.errors import InputError
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import source_key
from arcfast.solver.protocols import Entry
from arcfast.solver.roles import Models
from arcfast.timing import span

_BEHAVIOUR_DIMENSIONS = 768  # as many as the published swarm's text embedding has


class Positions:
    """Gives a row for each candidate, from the embedder that the settings name."""

    def __init__(self, context: Context, models: Models | None = None) -> None:
        self._context, self._models = context, models
        self._size = context.settings.dimensions

    def __call__(self, candidates: Sequence[Candidate]) -> NDArray[np.float32]:
        name = self._context.settings.embedder
        if name == "behaviour":
            behaviours = [candidate.outputs + candidate.predictions for candidate in candidates]
            with span("embedding"):
                return _core.embed_behaviours(behaviours, self._size or _BEHAVIOUR_DIMENSIONS)
        vectors = self._embed([candidate.source for candidate in candidates])
        if vectors is None:  # the task is stopped, so no particle will move again
            self._size = self._size or 1
            return np.zeros((len(candidates), self._size), np.float32)
        self._size = self._size or vectors.shape[1]
        if self._size > vectors.shape[1]:
            raise InputError(f"dimensions is {self._size}, but {name} gives {vectors.shape[1]}")
        return vectors[:, : self._size]

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        assert self._models is not None, "the runner has checked"
        context = self._context
        keys = {text: source_key("embedding", text) for text in texts}
        stored = {text: reply for text, key in keys.items() if (reply := context.recall(key, ""))}
        if new := [text for text in keys if text not in stored]:
            if (vectors := self._models.embed(context, new)) is None:
                return None
            for text, vector in zip(new, vectors, strict=True):
                stored[text] = base64.b64encode(vector.astype("<f4").tobytes()).decode()
                context.remember(keys[text], Entry("embedding", "", stored[text]))
        return np.array([np.frombuffer(base64.b64decode(stored[text]), "<f4") for text in texts])
