"""Positions for the swarm: what a program does, or how its source reads."""

import base64
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arcfast import _core
from arcfast.errors import InputError
from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.execution import source_key
from arcfast.solver.protocols import Entry
from arcfast.timing import span

_BEHAVIOUR_DIMENSIONS = 768


def embed(context: Context, candidates: Sequence[Candidate]) -> NDArray[np.float32]:
    """A row for each candidate, from the embedder that the settings name."""
    size = context.settings.dimensions
    if context.settings.embedder == "behaviour":
        behaviours = [candidate.outputs + candidate.predictions for candidate in candidates]
        with span("embedding"):
            return _core.embed_behaviours(behaviours, size or _BEHAVIOUR_DIMENSIONS)
    vectors = _embed_texts(context, [candidate.source for candidate in candidates])
    if size and size > vectors.shape[1]:
        raise InputError(
            f"dimensions is {size}, but {context.settings.embedder} gives {vectors.shape[1]}"
        )
    return vectors[:, :size]


def _embed_texts(context: Context, texts: Sequence[str]) -> NDArray[np.float32]:
    assert context.models is not None, "the runner has checked"
    keys = {text: source_key("embedding", text) for text in texts}
    stored = {text: reply for text, key in keys.items() if (reply := context.recall(key, ""))}
    if new := [text for text in keys if text not in stored]:
        for text, vector in zip(new, context.models.embed(context, new), strict=True):
            stored[text] = base64.b64encode(vector.astype("<f4").tobytes()).decode()
            context.remember(keys[text], Entry("embedding", "", stored[text]))
    return np.array([np.frombuffer(base64.b64decode(stored[text]), "<f4") for text in texts])
