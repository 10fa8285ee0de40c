"""The Chat Completions API: OpenAI, OpenRouter, Gemini, vLLM, llama.cpp and others."""

import os
from collections.abc import Callable
from typing import Any

import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion

from arcfast.models.exchange import Finish, Prompt, Reply, Usage
from arcfast.models.providers import PROBE_SECONDS, faults, sdk
from arcfast.models.settings import ModelSettings

_FINISHES: dict[str, Finish] = {"length": "cut_off", "content_filter": "refused"}


class Chat:
    def __init__(self, settings: ModelSettings, prompt_tokens: int) -> None:
        self._settings = settings
        key = os.environ.get("OPENAI_API_KEY")
        if not key and settings.host == "api.openai.com":
            raise faults.missing_key(settings)
        self._client = openai.OpenAI(
            base_url=settings.address, api_key=key or sdk.NO_KEY, max_retries=0
        )
        self.max_tokens = settings.max_tokens or settings.usual_max_tokens
        with sdk.probing(openai, settings):
            self._client.models.list(timeout=PROBE_SECONDS)

    def send(self, prompt: Prompt, remaining: Callable[[], float]) -> Reply:
        with sdk.translated(openai, self._settings):
            completion: ChatCompletion = self._client.chat.completions.create(
                **request_body(self._settings, prompt, self.max_tokens),
                timeout=max(0.0, remaining()) + 1,
            )
        self._raise_inner_error(completion)
        choice, used = completion.choices[0], completion.usage
        finish = _FINISHES.get(choice.finish_reason, "complete")
        return Reply(
            "".join(choice.message.content or ""),  # raises unless it is text
            "refused" if choice.message.refusal else finish,
            _usage(used) if used else None,
            getattr(used, "cost", None) if self._settings.host == "openrouter.ai" else None,
        )

    def close(self) -> None:
        self._client.close()

    def _raise_inner_error(self, completion: ChatCompletion) -> None:
        """A gateway that has sent status 200 reports a later failure in the body."""
        choice = completion.choices[0] if completion.choices else None
        error = getattr(choice, "error", None) or getattr(completion, "error", None)
        if error or choice is None or str(choice.finish_reason) == "error":
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else 200
            failure = faults.from_status(self._settings, status, str(error or "no answer in it"))
            failure.unbilled = False
            raise failure


def request_body(settings: ModelSettings, prompt: Prompt, max_tokens: int) -> dict[str, Any]:
    # OpenAI's reasoning models reject the old field, and other servers ignore the new one.
    strict = settings.host.endswith(("api.openai.com", ".azure.com"))
    body = {
        "model": settings.name,
        "messages": [{"role": "user", "content": prompt.text}],
        settings.token_field or ("max_completion_tokens" if strict else "max_tokens"): max_tokens,
    }
    if settings.effort:
        body["reasoning_effort"] = settings.effort
    if settings.send_temperature and prompt.temperature is not None:
        body["temperature"] = prompt.temperature
    return body


def _usage(used: CompletionUsage) -> Usage | None:
    read, written = used.prompt_tokens, used.completion_tokens
    if read is None or written is None:
        return None
    cache = used.prompt_tokens_details
    return Usage(
        read,
        max(written, (used.total_tokens or 0) - read),  # some count thinking only in the total
        (cache and cache.cached_tokens) or 0,
        (cache and cache.cache_write_tokens) or 0,
    )
