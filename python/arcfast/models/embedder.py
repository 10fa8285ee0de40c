"""Embeddings of source text from an Ollama model, with no part of a text left out."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from arcfast.models.messages import Caller
from arcfast.models.providers import PROBE_SECONDS
from arcfast.models.settings import ModelSettings
from arcfast.models.spend.meter import SpendMeter
from arcfast.models.transport.event_loop import run_on_loop
from arcfast.models.transport.retries import Retrier
from arcfast.models.transport.watchdog import Watchdog
from arcfast.timing import span

if TYPE_CHECKING:
    from arcfast.models.providers.ollama import Embeddings

_LEAST_LENGTH = 1e-12  # so that a zero vector stays zero


class Embedder:
    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self.settings = settings
        self._retrier, self._watchdog = Retrier(settings, meter), Watchdog(settings, meter)
        self._server: Embeddings | None = None

    def connect(self, caller: Caller) -> "Embeddings":
        """Raises RunStopped, with the remedy, if the server or the model is missing."""
        from arcfast.models.providers.ollama import Embeddings

        if self._server is None:
            server = Embeddings(self.settings)
            probe = partial(self._watchdog.run, server.open, caller, timeout=PROBE_SECONDS)
            self._retrier.run(probe, caller)
            self._server = server
        return self._server

    def embed(self, texts: Sequence[str], caller: Caller) -> NDArray[np.float32]:
        """A unit row for each text. One too long for the model gets the mean of its pieces'."""
        server = self.connect(caller)
        pieces = [_split(text, server.longest_text) for text in texts]
        flat = [piece for group in pieces for piece in group]
        request = partial(self._watchdog.run, partial(server.embed, flat), caller)
        with span("embedding", self.settings.model):
            vectors = self._retrier.run(request, caller)
        weighted = vectors * np.array([[len(piece) + 1] for piece in flat], np.float32)
        sums = np.add.reduceat(weighted, np.cumsum([0, *map(len, pieces[:-1])]))
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        return np.asarray(sums / np.maximum(lengths, _LEAST_LENGTH), np.float32)

    def close(self) -> None:
        if self._server:
            run_on_loop(self._server.close())


def _split(text: str, size: int) -> list[str]:
    """Pieces of at most `size` bytes, and so of at most that many tokens."""
    data = text.encode()
    return [data[at : at + size].decode(errors="ignore") for at in range(0, len(data) or 1, size)]
