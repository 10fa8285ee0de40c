"""The Chat Completions API, in the dialects of the servers that copy it."""

import json
from collections.abc import Sequence
from typing import Any

from arcfast.models import features
from arcfast.models.errors import ServerError
from arcfast.models.exchange import Exchange, PartialCall
from arcfast.models.messages import NO_REPLY, Finish, Prompt, Reply
from arcfast.models.providers.openai_common import (
    BREAKPOINT,
    Family,
    common_fields,
    data_url,
    effort_for,
    record_usage,
)
from arcfast.models.providers.sdk import HOUR_CACHE
from arcfast.models.providers.stream import DONE, Event
from arcfast.models.settings import ModelSettings

Part = dict[str, Any]

_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("length", "max_tokens", "model_length"), "cut_off"),
    **dict.fromkeys(("content_filter", "safety", "sensitive", "recitation", "refusal"), "refused"),
}
_FAILURES = ("error", "abort", "network_error", "insufficient_system_resource")
_THINKING_FIELDS = ("reasoning_content", "reasoning")
_TOKEN_FIELDS = ("max_tokens", "max_completion_tokens")


def request_body(settings: ModelSettings, family: Family, exchange: Exchange) -> dict[str, Any]:
    prompt = exchange.fitted_prompt()
    body = common_fields(settings, family, exchange, prompt)
    mark: Part = BREAKPOINT if "prompt_cache_options" in body else {}
    if family.is_claude and exchange.tries(features.CACHE_MARKS):
        mark = HOUR_CACHE
    if effort := effort_for(settings, family, exchange):
        body["reasoning_effort"] = effort
    if settings.effort == "none" and exchange.tries(features.THINKING_SWITCH):
        body["extra_body"] = {"chat_template_kwargs": {"enable_thinking": False}}
    thought = any("chat" in reply.native for reply, _ in prompt.turns)
    body["messages"] = _messages(prompt, mark, thought and exchange.tries(features.PAST_REASONING))
    body[settings.token_field or _token_field(settings, exchange)] = exchange.max_tokens
    if prompt.tools:
        body["tools"] = [tool.as_function() for tool in prompt.tools]
    counted = exchange.tries(features.STREAM_USAGE)
    if exchange.tries(features.STREAM):
        body |= {"stream": True} | ({"stream_options": {"include_usage": True}} if counted else {})
    return body


def _token_field(settings: ModelSettings, exchange: Exchange) -> str:
    """OpenAI's reasoning models reject the old field, and other servers ignore the new one."""
    strict = settings.host.endswith(("api.openai.com", ".azure.com"))
    usual, other = _TOKEN_FIELDS[::-1] if strict else _TOKEN_FIELDS
    return usual if exchange.tries(features.TOKEN_FIELD) else other


def _messages(prompt: Prompt, mark: Part, with_reasoning: bool) -> list[dict[str, Any]]:
    opening = [*_parts("", prompt.pictures), *_parts(prompt.shared, mark=mark)]
    messages: list[dict[str, Any]] = [
        {"role": "user", "content": opening + _parts(prompt.question)}
    ]
    ends = [messages[0]]  # of each request so far
    for reply, message in prompt.turns:
        messages.append(_assistant_message(reply, with_reasoning))
        messages += [
            {"role": "tool", "tool_call_id": call.id, "content": [{"type": "text", "text": text}]}
            for call, text, _ in message.results
        ]
        if parts := _parts(message.text, message.all_pictures):  # a tool's message takes no picture
            messages.append({"role": "user", "content": parts})
        ends.append(messages[-1])
    if prompt.tools or prompt.turns:
        # OpenAI matches only where a request has a mark; Anthropic looks back, and takes few.
        for sent in ends[-1:] if mark is HOUR_CACHE else ends:
            sent["content"][-1] |= mark
    for sent in messages:  # plain text is what every server takes
        parts = sent["content"]
        if isinstance(parts, list) and all(part.keys() == {"type", "text"} for part in parts):
            sent["content"] = "".join(part["text"] for part in parts)
    return messages


def _parts(text: str, pictures: Sequence[bytes] = (), mark: Part | None = None) -> list[Part]:
    parts = [{"type": "text", "text": text} | (mark or {})] if text else []
    return parts + [{"type": "image_url", "image_url": {"url": data_url(png)}} for png in pictures]


def _assistant_message(reply: Reply, with_reasoning: bool) -> dict[str, Any]:
    native = reply.native.get("chat", {}) if with_reasoning else {}
    message: dict[str, Any] = {
        "role": "assistant",
        "content": reply.text or ("" if reply.calls else NO_REPLY),
    }
    if "details" in native:
        message["reasoning_details"] = native["details"]
    elif "field" in native:
        message[native["field"]] = reply.thinking
    extras = native.get("extras", {})
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
                **({"extra_content": extras[str(number)]} if str(number) in extras else {}),
            }
            for number, call in enumerate(reply.calls)
        ]
    return message


class Reading:
    """Takes a stream's chunks, or a whole completion."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._calls: dict[int | None, PartialCall] = {}
        self._tier: str | None = None
        self._refused = False

    def take(self, event: Event) -> bool:
        exchange = self._exchange
        if event is DONE:
            if exchange.text or exchange.thinking or exchange.calls:  # some give no finish reason
                exchange.finish = exchange.finish or "complete"
            return True
        self._tier = event.get("service_tier") or self._tier
        if used := event.get("usage") or (event.get("x_groq") or {}).get("usage"):
            record_usage(exchange, used, ("prompt_tokens", "completion_tokens"), self._tier)
        for choice in (event.get("choices") or ())[:1]:
            reason = str(choice.get("finish_reason") or "").lower()
            if choice.get("error") or reason in _FAILURES:
                raise ServerError(200, choice.get("error") or f"the finish reason is {reason}")
            whole = "delta" not in choice and "message" in choice
            self._extend(choice.get("message" if whole else "delta") or {})
            if reason or whole:
                finish = _FINISHES.get(reason.partition(":")[0], "complete")
                exchange.finish = "refused" if self._refused else finish
        return False

    @property
    def _native(self) -> dict[str, Any]:
        native: dict[str, Any] = self._exchange.native.setdefault("chat", {})
        return native

    def _extend(self, delta: Event) -> None:
        exchange = self._exchange
        self._refused |= bool(delta.get("refusal"))
        if field := next(filter(delta.get, _THINKING_FIELDS), None):  # some send both alike
            self._native["field"] = field
            exchange.add(exchange.thinking, delta[field])
        for detail in delta.get("reasoning_details") or ():
            self._add_detail(detail, shown=field is not None)
        self._add_content(exchange.text, delta.get("content"))
        for call in delta.get("tool_calls") or ():
            self._add_to_call(call)

    def _add_content(self, pieces: list[str], content: Any) -> None:
        """Text, or a list of parts with the thinking among them."""
        if not isinstance(content, list):
            self._exchange.add(pieces, content)
            return
        for part in content:
            self._exchange.add(pieces, part.get("text"))
            self._add_content(self._exchange.thinking, part.get("thinking"))

    def _add_detail(self, detail: Event, shown: bool) -> None:
        """OpenRouter streams signed reasoning in fragments, and needs it back whole."""
        details = self._native.setdefault("details", [])
        texts = [key for key in ("text", "summary") if detail.get(key)]
        for key in () if shown else texts:
            self._exchange.add(self._exchange.thinking, detail[key])
        last = details[-1] if details else {}
        if "data" in detail or any(last.get(key) != detail.get(key) for key in ("type", "index")):
            details.append(detail)
        else:
            joined = {key: (last.get(key) or "") + detail[key] for key in texts}
            last |= {key: value for key, value in detail.items() if value} | joined

    def _add_to_call(self, delta: Event) -> None:
        """Some servers give all calls one index, or none, and tell them apart by their ids."""
        exchange, function = self._exchange, delta.get("function") or {}
        call = self._calls.get(delta.get("index"))
        identifier = delta.get("id")
        another = identifier != (call and call.id) if identifier else "index" not in delta
        if call is None or (another and function.get("name")):
            call = self._calls[delta.get("index")] = exchange.add_call(identifier, "", None)
        call.name = call.name or function.get("name") or ""
        exchange.add_arguments(call, function.get("arguments"))
        if extra := delta.get("extra_content"):  # Gemini's signature of its reasoning
            self._native.setdefault("extras", {})[str(len(exchange.calls) - 1)] = extra
