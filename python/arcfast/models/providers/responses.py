"""OpenAI's Responses API. Nothing is stored there: reasoning travels encrypted, in each request."""

import json
from collections.abc import Sequence
from typing import Any

from arcfast.models import features
from arcfast.models.errors import ServerError
from arcfast.models.exchange import Exchange
from arcfast.models.messages import NO_REPLY, Prompt, Reply
from arcfast.models.providers.openai_common import (
    BREAKPOINT,
    Family,
    common_fields,
    data_url,
    effort_for,
    record_usage,
)
from arcfast.models.providers.stream import Event
from arcfast.models.settings import ModelSettings

Item = dict[str, Any]

_ENDS = ("completed", "incomplete", "failed")


def request_body(settings: ModelSettings, family: Family, exchange: Exchange) -> dict[str, Any]:
    prompt = exchange.fitted_prompt()
    body = common_fields(settings, family, exchange, prompt)
    carries = bool(exchange.prompt.tools or prompt.turns) and exchange.tries(
        features.PAST_REASONING
    )
    body |= {
        "input": _input(prompt, BREAKPOINT if "prompt_cache_options" in body else {}, carries),
        "max_output_tokens": exchange.max_tokens,
        "store": False,
    }
    if effort := effort_for(settings, family, exchange):
        reasoning = body["reasoning"] = dict[str, str](effort=effort)
        if exchange.tries(features.SUMMARIES):
            reasoning["summary"] = "auto"  # shows that it is at work
        if carries and exchange.tries(features.ALL_TURNS):
            reasoning["context"] = "all_turns"
    if carries:
        body["include"] = ["reasoning.encrypted_content"]
    if prompt.tools:
        body["tools"] = [{"type": "function", **t._asdict(), "strict": False} for t in prompt.tools]
    if exchange.tries(features.STREAM):
        body["stream"] = True
    return body


def _input(prompt: Prompt, mark: Item, with_reasoning: bool) -> list[Item]:
    """The cache matches only at marks, so each request's end keeps its mark in later ones."""
    opening = _parts("", prompt.pictures) + _parts(prompt.shared, mark=mark)
    opening += _parts(prompt.question, mark=mark if prompt.tools or prompt.turns else {})
    items: list[Item] = [{"role": "user", "content": opening}]
    for reply, message in prompt.turns:
        items += _assistant_items(reply, with_reasoning)
        for call, text, pictures in message.results:
            output = _parts(text, pictures, mark) if (text and mark) or pictures else text
            items.append({"type": "function_call_output", "call_id": call.id, "output": output})
        if parts := _parts(message.text, message.pictures, mark):
            items.append({"role": "user", "content": parts})
    return items


def _parts(text: str, pictures: Sequence[bytes] = (), mark: Item | None = None) -> list[Item]:
    parts: list[Item] = [{"type": "input_text", "text": text}] if text else []
    parts += [{"type": "input_image", "image_url": data_url(p), "detail": "auto"} for p in pictures]
    return parts[:-1] + [part | (mark or {}) for part in parts[-1:]]


def _assistant_items(reply: Reply, with_reasoning: bool) -> list[Item]:
    """The items as they came, if they are whole: reasoning is rejected without what followed it."""
    items: list[Item] = reply.native.get("responses", []) if with_reasoning else []
    made = [item["call_id"] for item in items if item["type"] == "function_call"]
    if items and items[-1]["type"] != "reasoning" and made == [call.id for call in reply.calls]:
        return items
    text = reply.text or ("" if reply.calls else NO_REPLY)
    return [{"role": "assistant", "content": text}] * bool(text) + [
        {"type": "function_call", "call_id": id_, "name": name, "arguments": json.dumps(arguments)}
        for id_, name, arguments in reply.calls
    ]


class Reading:
    """Takes a stream's events, or a whole response."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._items: list[Item] = []

    def take(self, event: Event) -> bool:
        exchange, kind = self._exchange, event.get("type", "")
        if kind == "response.output_text.delta":
            exchange.add(exchange.text, event["delta"])
        elif kind.endswith(".delta"):
            exchange.add([], event["delta"])  # only counted, since the item comes whole later
        elif kind == "response.output_item.done":
            self._items.append(event["item"])
        response = event.get("response") or event
        if response.get("status") in _ENDS and (response is not event or "output" in event):
            self._end(response)
            return True
        return False

    def _end(self, response: Event) -> None:
        exchange = self._exchange
        if used := response.get("usage"):
            record_usage(
                exchange, used, ("input_tokens", "output_tokens"), response.get("service_tier")
            )
        if response["status"] == "failed":
            raise ServerError(200, response.get("error") or "the response failed")
        items = exchange.native["responses"] = self._items or response.get("output") or []
        reason = (response.get("incomplete_details") or {}).get("reason")
        refused, text = reason == "content_filter", list[str]()
        for item in items:
            parts = [*(item.get("summary") or ()), *(item.get("content") or ())]
            refused |= any(part.get("type") == "refusal" for part in parts)
            pieces = exchange.thinking if item["type"] == "reasoning" else text
            pieces += [part["text"] for part in parts if part.get("text")]
            if item["type"] == "function_call":
                exchange.add_call(item["call_id"], item["name"], item.get("arguments"))
        exchange.text = text or exchange.text
        whole = response["status"] == "completed"
        exchange.finish = "refused" if refused else "complete" if whole else "cut_off"
