"""Ollama's own API."""

import math
from base64 import b64encode
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import httpx
import numpy as np
import ollama
from numpy.typing import NDArray

from arcfast.models import features
from arcfast.models.errors import Malformed, RunStopped, ServerError, Transient
from arcfast.models.exchange import Exchange, encodable
from arcfast.models.messages import Prompt, Usage
from arcfast.models.providers.base import CONNECT_SECONDS, Provider
from arcfast.models.providers.stream import Event, read_document, read_reply
from arcfast.models.settings import ModelSettings
from arcfast.models.transport import remedies

_PLAIN_MAX_TOKENS = 4096  # the default limit on a reply, for a local model that does not think
_WINDOW_STEP = 1024  # windows are rounded up to it, so that similar runs need no reload
_LONGEST_EMBEDDING = 2048  # Ollama's cap, whatever a model advertises
_EMBEDDING_MARGIN = 16  # tokens, for the prefix and the model's own markers


class _Connection:
    """Plain HTTP, since the package's chat() can send neither `truncate` nor `shift`."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        client = ollama.AsyncClient(
            settings.address,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            trust_env=not settings.loopback,  # a proxy cannot reach this machine's loopback
        )
        self.http: httpx.AsyncClient = client._client  # it has the address and the key

    @asynccontextmanager
    async def post(self, path: str, **fields: Any) -> AsyncIterator[AsyncIterator[bytes]]:
        body = encodable({"model": self._settings.name, **fields})
        try:
            async with self.http.stream("POST", path, json=body) as response:
                if response.is_error:
                    await response.aread()
                    said = response.text
                    with suppress(ValueError):
                        said = response.json()
                    raise ServerError(response.status_code, said, response.headers)
                yield response.aiter_bytes()
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise remedies.unreachable(self._settings) from None

    async def describe(self, needed: str) -> tuple[list[str], int | None]:
        """The model's capabilities and its longest context."""
        try:
            async with self.post("/api/show") as chunks:
                shown = await read_document(chunks)
            if not shown.keys() & {"capabilities", "model_info", "details", "template"}:
                raise Malformed(str(shown))
        except ServerError as error:
            if error.status >= 300:
                raise
            raise RunStopped(remedies.wrong_address(self._settings, str(error.body))) from None
        except Malformed as error:
            raise RunStopped(remedies.wrong_address(self._settings, str(error))) from None
        capabilities, facts = shown.get("capabilities") or [], shown.get("model_info") or {}
        if capabilities and needed not in capabilities:
            raise RunStopped(
                f"{self._settings.model} has no {needed} capability; "
                "`arcfast doctor` recommends models"
            )
        return capabilities, facts.get(f"{facts.get('general.architecture')}.context_length")


class Chat(Provider):
    stops_at_window = True

    def __init__(self, settings: ModelSettings, prompt_tokens: int) -> None:
        super().__init__(settings)
        self._connection, self._prompt_tokens = _Connection(settings), prompt_tokens
        self._thinks, self._context = False, 0
        self.unsupported |= {features.effort_level("minimal"), features.effort_level("xhigh")}

    async def open(self) -> None:
        settings = self.settings
        capabilities, longest = await self._connection.describe("completion")
        self._note_support(features.TOOLS, "tools" in capabilities)
        self._note_support(features.PICTURES, "vision" in capabilities)
        self._thinks = "thinking" in capabilities
        writes_much = settings.hosted or (self._thinks and settings.effort != "none")
        if not writes_much and not settings.max_tokens:
            self.max_tokens = _PLAIN_MAX_TOKENS
        # One window for the whole run: each change reloads the model and empties its cache.
        steps = math.ceil((self._prompt_tokens + self.max_tokens) / _WINDOW_STEP)
        wanted = settings.window or steps * _WINDOW_STEP
        self.window = self._context = min(wanted, longest or wanted)

    async def close(self) -> None:
        await self._connection.http.aclose()

    async def _request(self, exchange: Exchange) -> None:
        settings, prompt = self.settings, exchange.fitted_prompt()
        options: dict[str, Any] = {"num_ctx": self._context, "num_predict": exchange.max_tokens}
        if prompt.temperature is not None and settings.send_temperature is not False:
            options["temperature"] = prompt.temperature
        # Without the two flags, Ollama drops the front of a long prompt and reports success.
        body = {
            "messages": _messages(prompt),
            "options": options,
            "truncate": False,
            "shift": False,
        }
        if prompt.tools:
            body["tools"] = [tool.as_function() for tool in prompt.tools]
        if self._thinks:
            effort = settings.effort
            body["think"] = effort != "none" and (
                (effort and exchange.reasoning_effort(effort)) or True
            )
        async with self._connection.post("/api/chat", **body) as chunks:
            await read_reply(chunks, exchange, partial(_take, exchange))


def _messages(prompt: Prompt) -> list[dict[str, Any]]:
    messages = [_user(prompt.text, prompt.pictures)]
    for reply, message in prompt.turns:
        calls = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
            for call in reply.calls
        ]
        optional = {"thinking": reply.thinking, "tool_calls": calls}
        said = {"role": "assistant", "content": reply.text}
        messages.append(said | {name: value for name, value in optional.items() if value})
        messages += [
            {"role": "tool", "content": text, "tool_name": call.name, "tool_call_id": call.id}
            for call, text, _ in message.results
        ]
        if message.text or message.all_pictures:  # templates show pictures only in a user's turn
            messages.append(_user(message.text, message.all_pictures))
    return messages


def _user(text: str, pictures: Sequence[bytes]) -> dict[str, Any]:
    images = {"images": [b64encode(png).decode() for png in pictures]} if pictures else {}
    return {"role": "user", "content": text, **images}


def _take(exchange: Exchange, event: Event) -> bool:
    message = event.get("message") or {}
    exchange.add(exchange.thinking, message.get("thinking"))
    exchange.add(exchange.text, message.get("content"))
    for call in message.get("tool_calls") or ():
        function = call["function"]
        exchange.add_call(call.get("id"), function["name"], function.get("arguments"))
    if event.get("done"):
        exchange.usage = Usage(event.get("prompt_eval_count") or 0, event.get("eval_count") or 0)
        exchange.finish = "cut_off" if event.get("done_reason") == "length" else "complete"
    return exchange.finish is not None


class Embeddings:
    def __init__(self, settings: ModelSettings) -> None:
        self._connection = _Connection(settings)
        self._prefix = "clustering: " if "nomic-embed" in settings.name else ""
        self.longest_text = 0  # in bytes

    async def open(self) -> None:
        _, longest = await self._connection.describe("embedding")
        self.longest_text = (
            min(longest or _LONGEST_EMBEDDING, _LONGEST_EMBEDDING) - _EMBEDDING_MARGIN
        )

    async def close(self) -> None:
        await self._connection.http.aclose()

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        inputs = [self._prefix + text for text in texts]
        async with self._connection.post("/api/embed", input=inputs, truncate=False) as chunks:
            vectors = np.array((await read_document(chunks))["embeddings"], np.float32)
        if len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise Transient(f"{len(texts)} texts did not get as many usable vectors")
        return vectors
