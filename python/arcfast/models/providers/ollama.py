"""Ollama's own API."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx
import numpy as np
import ollama
from numpy.typing import NDArray

from arcfast.models.errors import Abandoned, RunStopped, Transient
from arcfast.models.exchange import Prompt, Reply, Usage
from arcfast.models.providers import PROBE_SECONDS, faults
from arcfast.models.settings import ModelSettings

_PLAIN_MAX_TOKENS = 4096
_LONGEST_EMBEDDING = 2048  # Ollama's cap, whatever a model advertises
_EMBEDDING_SECONDS = 600


class Server:
    """A connection, and what the server says of its models."""

    def __init__(self, settings: ModelSettings, timeout: float = PROBE_SECONDS) -> None:
        self._settings = settings
        self._client = ollama.Client(
            settings.address,
            timeout=timeout,
            trust_env=not settings.loopback,  # a proxy cannot reach this machine's loopback
            event_hooks={"response": [self._raise_for_status]},
        )

    def close(self) -> None:
        self._http.close()

    @property
    def _http(self) -> httpx.Client:
        """The package's own connection, which has the address and the key."""
        http: httpx.Client = self._client._client
        return http

    def _describe(self, needed: str) -> tuple[list[str], int | None]:
        """The model's capabilities and its longest context."""
        with self._faults():
            shown = self._client.show(self._settings.name)
        if shown.capabilities and needed not in shown.capabilities:
            raise RunStopped(
                f"{self._settings.model} has no {needed} capability; "
                "`arcfast doctor` recommends models"
            )
        facts = shown.modelinfo or {}
        longest = facts.get(f"{facts.get('general.architecture')}.context_length")
        return shown.capabilities or [], longest

    def _raise_for_status(self, response: httpx.Response) -> None:
        """Comes before the package's own check, whose error has no `Retry-After`."""
        if response.is_error:
            response.read()
            said = str(ollama.ResponseError(response.text).error)
            raise faults.from_status(self._settings, response.status_code, said, response.headers)

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except ollama.ResponseError as error:
            raise faults.from_status(self._settings, error.status_code, str(error.error)) from None
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout):
            raise faults.unreachable(self._settings) from None


class Chat(Server):
    def __init__(self, settings: ModelSettings, prompt_tokens: int) -> None:
        super().__init__(settings)
        capabilities, longest = self._describe("completion")
        self._thinks = "thinking" in capabilities
        roomy = settings.hosted or (self._thinks and settings.effort != "none")
        usual = settings.usual_max_tokens if roomy else _PLAIN_MAX_TOKENS
        self.max_tokens = settings.max_tokens or usual
        # One window for the whole run: each change reloads the model and empties its cache.
        wanted = settings.window or 1024 * math.ceil((prompt_tokens + self.max_tokens) / 1024)
        self.window = min(wanted, longest or wanted)

    def send(self, prompt: Prompt, remaining: Callable[[], float]) -> Reply:
        # Plain HTTP, since the package's chat() can send neither `truncate` nor `shift`.
        request = self._http.stream(
            "POST", "/api/chat", json=self._body(prompt), timeout=max(0.0, remaining()) + 1
        )
        with self._faults(), request as response:
            text = []
            for part in map(json.loads, filter(None, response.iter_lines())):
                if remaining() <= 0:
                    raise Abandoned("the call was abandoned")
                if "error" in part:
                    raise ollama.ResponseError(str(part["error"]), response.status_code)
                text.append(part.get("message", {}).get("content") or "")
                if part.get("done"):
                    usage = Usage(part.get("prompt_eval_count", 0), part.get("eval_count", 0))
                    cut = part.get("done_reason") == "length"
                    return Reply("".join(text), "cut_off" if cut else "complete", usage)
        raise Transient("the reply broke off")

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        settings = self._settings
        options: dict[str, Any] = {"num_ctx": self.window, "num_predict": self.max_tokens}
        if prompt.temperature is not None and settings.send_temperature is not False:
            options["temperature"] = prompt.temperature
        body = {
            "model": settings.name,
            "messages": [{"role": "user", "content": prompt.text}],
            "options": options,
            # Otherwise Ollama drops the front of a long prompt and reports success.
            "truncate": False,
            "shift": False,
        }
        if self._thinks:
            levels = {None: True, "none": False, "minimal": "low", "xhigh": "high", "max": "high"}
            body["think"] = levels.get(settings.effort, settings.effort)
        return body


class Embeddings(Server):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, _EMBEDDING_SECONDS)
        _, longest = self._describe("embedding")
        self._prefix = "clustering: " if "nomic-embed" in settings.name else ""
        # In bytes, leaving room for the prefix and the model's own markers.
        self.longest_text = min(longest or _LONGEST_EMBEDDING, _LONGEST_EMBEDDING) - 16

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        inputs = [self._prefix + text for text in texts]
        with self._faults():
            rows = self._client.embed(self._settings.name, inputs, truncate=False).embeddings
        vectors = np.array(rows, np.float32)
        if len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise Transient(f"{len(texts)} texts did not get as many usable vectors")
        return vectors
