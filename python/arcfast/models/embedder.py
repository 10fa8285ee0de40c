"""Embeddings of source text from an Ollama model, with no part of a text left out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from arcfast.models.exchange import Caller
from arcfast.models.meter import SpendMeter
from arcfast.models.patience import Patience, complete
from arcfast.models.providers import PROBE_SECONDS
from arcfast.models.settings import ModelSettings
from arcfast.timing import span

if TYPE_CHECKING:
    from arcfast.models.providers.ollama import Embeddings


class Embedder:
    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self.settings = settings
        self._patience = Patience(settings, meter)
        self._server: Embeddings | None = None

    def connect(self, caller: Caller) -> "Embeddings":
        """Raises RunStopped, with the remedy, if the server or the model is missing."""
        from arcfast.models.providers.ollama import Embeddings

        if self._server is None:
            server = Embeddings(self.settings)
            self._patience.get(server.open, caller, PROBE_SECONDS)
            self._server = server
        return self._server

    def embed(self, texts: Sequence[str], caller: Caller) -> NDArray[np.float32]:
        """A unit row for each text. One too long for the model gets the mean of its pieces'."""
        server = self.connect(caller)
        pieces = [_split(text, server.longest_text) for text in texts]
        flat = [piece for group in pieces for piece in group]
        with span("embedding", self.settings.model):
            vectors = self._patience.get(lambda: server.embed(flat), caller)
        weighted = vectors * np.array([[len(piece) + 1] for piece in flat], np.float32)
        sums = np.add.reduceat(weighted, np.cumsum([0, *map(len, pieces[:-1])]))
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        return np.asarray(sums / np.maximum(lengths, 1e-12), np.float32)

    def close(self) -> None:
        if self._server:
            complete(self._server.close())


def _split(text: str, size: int) -> list[str]:
    """Pieces of at most `size` bytes, and so of at most that many tokens."""
    data = text.encode()
    return [data[at : at + size].decode(errors="ignore") for at in range(0, len(data) or 1, size)]
