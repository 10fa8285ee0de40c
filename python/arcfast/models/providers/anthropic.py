"""Anthropic's Messages API."""

import os
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

import anthropic

from arcfast.models import features
from arcfast.models.errors import RunStopped, ServerError
from arcfast.models.exchange import Exchange, encodable
from arcfast.models.messages import NO_REPLY, Finish, Message, Prompt, Reply, Usage
from arcfast.models.providers import sdk
from arcfast.models.providers.stream import Event
from arcfast.models.settings import ModelSettings, ReasoningEffort
from arcfast.models.transport import remedies

Block = dict[str, Any]

_FINISHES: dict[str, Finish] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
}
_THINKING_OFF = ("disabled", "between_tools")
_THINKING = ("thinking", "redacted_thinking")
# For models that take a number of tokens in place of a reasoning effort.
_THINKING_BUDGETS: dict[ReasoningEffort, int] = {
    "minimal": 1024,
    "low": 4096,
    "medium": 16_384,
    "high": 32_768,
    "xhigh": 49_152,
    "max": 128_000,
}
_THINKING_SHARE = 0.75  # of max_tokens, at most, so that there is room to answer


class Chat(sdk.SdkProvider):
    sdk = anthropic
    pays_to_cache = True

    def __init__(self, settings: ModelSettings, prompt_tokens: int) -> None:
        super().__init__(settings)
        keyed = os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")
        if not keyed and settings.host == "api.anthropic.com":
            raise remedies.missing_key(settings)
        self._client = anthropic.AsyncAnthropic(
            base_url=settings.address,
            api_key=None if keyed else sdk.NO_KEY,
            max_retries=0,
            timeout=sdk.TIMEOUT,
        )
        self.unsupported.add(features.effort_level("minimal"))

    async def open(self) -> None:
        name = self.settings.name
        request = self._client.models.with_streaming_response.retrieve(name)
        record = await self._look_up(
            request, "id", "capabilities", "lifecycle", "max_tokens", "data"
        )
        if isinstance(record, ServerError):
            # A compatible server may lack this address, and says so in other words.
            said = str(record.body)
            if record.status == 404 and ("not_found_error" in said or "model " in said):
                self._note_unknown_model(f"{self.settings.host} knows no model {name}")
            record = {}
        if record.get("lifecycle") == "retired":
            raise RunStopped(f"{self.settings.model} is retired; give another with --model")
        self.limit(window=record.get("max_input_tokens"), max_tokens=record.get("max_tokens"))
        if isinstance(capabilities := record.get("capabilities"), dict):
            self._learn(capabilities)
        else:
            self._note_support(features.PICTURES, "claude" in name)

    async def close(self) -> None:
        await self._client.close()

    def _learn(self, capabilities: Event) -> None:
        def supported(*path: str) -> bool:
            entry = capabilities
            for key in path:
                entry = entry.get(key) or {}
            return bool(entry.get("supported"))

        self._note_support(features.PICTURES, supported("image_input"))
        self._note_support(features.EFFORT, supported("effort"))
        for level in features.LEVELS:
            self._note_support(features.effort_level(level), supported("effort", level))
        for kind in ("adaptive", "enabled", *_THINKING_OFF):
            self._note_support(features.thinking_type(kind), supported("thinking", "types", kind))

    async def _request(self, exchange: Exchange) -> None:
        prompt = exchange.fitted_prompt()
        cache = sdk.HOUR_CACHE if exchange.tries(features.CACHE_MARKS) else {}
        body: dict[str, Any] = {
            "model": self.settings.name,
            "max_tokens": exchange.max_tokens,
            "messages": _messages(prompt, cache),
            "stream": True,
            **self._thinking(exchange),
        }
        if prompt.tools:
            body["tools"] = [
                {"name": name, "description": description, "input_schema": parameters}
                for name, description, parameters in prompt.tools
            ]
        if exchange.prompt.tools or prompt.turns:
            body |= cache  # at the top level it follows the conversation's end
        request = self._client.messages.with_streaming_response.create(**encodable(body))
        reading = _Reading(exchange)
        await self._read(request, exchange, reading.take)

    def _thinking(self, exchange: Exchange) -> dict[str, Any]:
        def takes(kind: str) -> bool:
            return exchange.tries(features.thinking_type(kind))

        effort, fields = self.settings.effort, dict[str, Any]()
        if effort == "none":
            if off := next(filter(takes, _THINKING_OFF), None):
                return {"thinking": {"type": off}}
            effort = "minimal"  # it cannot stop
        budget = min(
            _THINKING_BUDGETS[effort or "medium"], int(exchange.max_tokens * _THINKING_SHARE)
        )
        if takes("adaptive"):
            fields["thinking"] = {"type": "adaptive"}
        elif (
            self.settings.effort != "none"
            and budget >= _THINKING_BUDGETS["minimal"]
            and takes("enabled")
        ):
            fields["thinking"] = {"type": "enabled", "budget_tokens": budget}
        if fields and exchange.tries(features.SUMMARIES):
            fields["thinking"]["display"] = "summarized"  # free, and shows that it is at work
        if effort and (level := exchange.reasoning_effort(effort)):
            fields["output_config"] = {"effort": level}
        return fields


def _messages(prompt: Prompt, cache: Block) -> list[dict[str, Any]]:
    shared = _blocks("", prompt.pictures) + _blocks(prompt.shared)
    shared[-1:] = [block | cache for block in shared[-1:]]
    messages = [{"role": "user", "content": shared + _blocks(prompt.question)}]
    for reply, message in prompt.turns:
        messages.append({"role": "assistant", "content": _assistant_content(reply)})
        messages.append({"role": "user", "content": _user_content(message)})
    return messages


def _blocks(text: str, pictures: Iterable[bytes] = ()) -> list[Block]:
    """The API rejects a block of blank text."""
    source = {"type": "base64", "media_type": "image/png"}
    blocks: list[Block] = [{"type": "text", "text": text}] if text.strip() else []
    return blocks + [
        {"type": "image", "source": source | {"data": b64encode(png).decode()}} for png in pictures
    ]


def _assistant_content(reply: Reply) -> list[Block]:
    """The blocks as they came, unless the calls were read from the text, or one broke off."""
    blocks: list[Block] = reply.native.get("anthropic", [])
    calls = {
        call.id: {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in reply.calls
    }
    if not blocks or [b["id"] for b in blocks if b["type"] == "tool_use"] != list(calls):
        thinking = [block for block in blocks if block["type"] in _THINKING]
        blocks = [*thinking, *_blocks(reply.text), *calls.values()]
    blocks = [
        block | calls[block["id"]] if block["type"] == "tool_use" else block for block in blocks
    ]
    spoke = any(block["type"] not in _THINKING for block in blocks)
    return blocks if spoke else blocks + _blocks(reply.text or NO_REPLY)


def _user_content(message: Message) -> list[Block]:
    results = [
        {"type": "tool_result", "tool_use_id": call.id, "content": _blocks(text, pictures)}
        for call, text, pictures in message.results
    ]
    return results + _blocks(message.text, message.pictures)


class _Reading:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._blocks: dict[int, tuple[Block, list[str]]] = {}  # each with the pieces of its text
        self._counts: dict[str, Any] = {}

    def take(self, event: Event) -> bool:
        kind = event.get("type")
        if kind == "message_start":
            self._count(event["message"].get("usage"))
        elif kind == "content_block_start":
            self._begin(event["index"], event["content_block"])
        elif kind == "content_block_delta":
            self._extend(event["index"], event["delta"])
        elif kind == "message_delta":
            self._end(event["delta"].get("stop_reason"), event.get("usage"))
        elif kind == "message":  # from a server that does not stream
            for index, block in enumerate(event["content"]):
                self._begin(index, block)
            self._end(event.get("stop_reason"), event.get("usage"))
        return kind in ("message_stop", "message")

    def _begin(self, index: int, block: Block) -> None:
        exchange, pieces = self._exchange, list[str]()
        exchange.thinks_unseen |= block["type"] in _THINKING
        if block["type"] == "tool_use":
            pieces = exchange.add_call(block["id"], block["name"], block.pop("input", 0)).arguments
        self._blocks[index] = block, pieces
        self._extend(index, block)

    def _extend(self, index: int, delta: Event) -> None:
        exchange, (block, pieces) = self._exchange, self._blocks[index]
        for field, whole in (("text", exchange.text), ("thinking", exchange.thinking)):
            if piece := delta.get(field):
                exchange.add(whole, piece)
                pieces.append(piece)
        exchange.add(pieces, delta.get("partial_json"))
        if delta.get("signature"):
            block["signature"] = delta["signature"]

    def _end(self, reason: str | None, usage: Event | None) -> None:
        self._count(usage)
        if reason is None:
            return
        finish = self._exchange.finish = _FINISHES.get(reason, "complete")
        kept = []
        for block, pieces in self._blocks.values():
            kind = block["type"]
            if kind in ("text", "thinking"):
                block[kind] = "".join(pieces)
            unsigned = kind == "thinking" and finish != "complete" and not block.get("signature")
            if not unsigned and (kind != "text" or block["text"].strip()):
                kept.append(block)
        if any(block["type"] in _THINKING for block in kept):
            self._exchange.native["anthropic"] = kept

    def _count(self, usage: Event | None) -> None:
        """Later counts replace earlier ones, but some servers repeat the input's as zero."""
        given = {k: v for k, v in (usage or {}).items() if v or (k, v) == ("output_tokens", 0)}
        counts = self._counts = self._counts | given
        read = counts.get("cache_read_input_tokens", 0)
        written = counts.get("cache_creation_input_tokens", 0)
        short_lived = counts.get("cache_creation", {}).get("ephemeral_5m_input_tokens", 0)
        total = counts.get("input_tokens", 0) + read + written
        output = counts.get("output_tokens", 0)
        self._exchange.usage = Usage(total, output, read, written, max(0, written - short_lived))
