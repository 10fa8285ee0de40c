"""Anthropic's Messages API."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import anthropic
from anthropic.types import Message

from arcfast.models.errors import Abandoned, Transient
from arcfast.models.exchange import Finish, Prompt, Reply, Usage
from arcfast.models.providers import PROBE_SECONDS, faults, sdk
from arcfast.models.settings import ModelSettings

_FINISHES: dict[str, Finish] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
}
_IDLE_SECONDS = 300  # the server sends pings while the model thinks
_CACHING_SECONDS = 15


class Chat:
    def __init__(self, settings: ModelSettings, prompt_tokens: int) -> None:
        self._settings = settings
        keyed = os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")
        if not keyed and settings.host == "api.anthropic.com":
            raise faults.missing_key(settings)
        self._client = anthropic.Anthropic(
            base_url=settings.address, api_key=None if keyed else sdk.NO_KEY, max_retries=0
        )
        self._cached: dict[int, threading.Event] = {}
        self._thinks = settings.effort != "none"
        self.max_tokens = settings.max_tokens or settings.usual_max_tokens
        with sdk.probing(anthropic, settings):
            record = self._client.models.retrieve(settings.name, timeout=PROBE_SECONDS)
            self.max_tokens = min(self.max_tokens, record.max_tokens or self.max_tokens)
            if record.capabilities:
                self._thinks &= record.capabilities.thinking.types.adaptive.supported

    def send(self, prompt: Prompt, remaining: Callable[[], float]) -> Reply:
        with self._after_caching(prompt) as begun, sdk.translated(anthropic, self._settings):
            if remaining() <= 0:
                raise Abandoned("the call was abandoned", unbilled=True)
            timeout = min(_IDLE_SECONDS, remaining() + 1)
            with self._client.messages.stream(**self._body(prompt), timeout=timeout) as stream:
                for event in stream:
                    begun.set()
                    if remaining() <= 0:
                        raise Abandoned("the call was abandoned")
                    if event.type == "message_stop":
                        return _reply(stream.get_final_message())
        raise Transient("the reply broke off")

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _after_caching(self, prompt: Prompt) -> Iterator[threading.Event]:
        """Calls miss the cache until a reply to the first has begun, so the others wait for it."""
        mine = threading.Event()
        begun = self._cached.setdefault(hash(prompt.shared), mine)
        if begun is not mine:
            begun.wait(_CACHING_SECONDS)
        try:
            yield begun
        finally:
            begun.set()

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        blocks = [
            {"type": "text", "text": prompt.shared, "cache_control": {"type": "ephemeral"}},
            {"type": "text", "text": prompt.question},
        ]
        body = {
            "model": self._settings.name,
            "max_tokens": self.max_tokens,
            "messages": [{"role": "user", "content": blocks}],
        }
        if self._thinks:
            body["thinking"] = {"type": "adaptive"}
        if (effort := self._settings.effort) not in (None, "none"):
            body["output_config"] = {"effort": "low" if effort == "minimal" else effort}
        return body


def _reply(message: Message) -> Reply:
    if message.stop_reason is None:
        raise Transient("the reply broke off")
    used = message.usage
    read, written = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
    return Reply(
        "".join(block.text for block in message.content if block.type == "text"),
        _FINISHES.get(message.stop_reason, "complete"),
        Usage(used.input_tokens + read + written, used.output_tokens, read, written),
    )
