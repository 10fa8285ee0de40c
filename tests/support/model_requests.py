"""Reads a request of each protocol into one form, and rejects what the real server would."""

import json
import zlib
from base64 import b64decode
from dataclasses import dataclass, field

PNG_START = b"\x89PNG"


class Invalid(Exception):
    pass


@dataclass
class Part:
    """One block of a request."""

    role: str  # "user", "assistant" or "tool"
    text: str = ""
    picture: bytes | None = None
    call: str | None = None  # the id that it makes, or answers
    thinking: str | None = None
    signature: str | None = None
    marked: bool = False  # as the end of something to cache


@dataclass
class Request:
    tools: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)


def require(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def fields(value, needed, optional=""):
    require(isinstance(value, dict), f"{value!r:.80} is no object")
    require(not (missing := set(needed.split()) - value.keys()), f"missing: {missing}")
    require(not (extra := value.keys() - {*needed.split(), *optional.split()}), f"extra: {extra}")


def signature(tools, before):
    """Ties reasoning to all that the model had been told, so that an edited history shows."""
    told = [(part.text, part.picture) for part in before if part.role != "assistant"]
    return f"signed-{zlib.crc32(repr((tools, told)).encode())}"


def read_request(protocol, body):
    try:
        request = _READERS[protocol](body)
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise Invalid(f"malformed: {error!r}") from None
    parts, waiting = request.parts, []
    require(parts and parts[0].role == "user", "the first message must be the user's")
    require(parts[-1].role != "assistant", "the last message must not be the assistant's")
    for index, part in enumerate(parts):
        if part.role == "tool" and part.call:
            require(part.call in waiting, f"a result for {part.call}, which is not waiting")
            waiting.remove(part.call)
        elif part.call:
            waiting.append(part.call)
        elif part.role == "user" or (part.role == "assistant" != parts[index - 1].role):
            require(not waiting, f"no result for {waiting}")
        if part.signature is not None:
            require(part.signature == signature(request.tools, parts[:index]), "a bad signature")
        require(part.picture is None or part.picture.startswith(PNG_START), "not a PNG file")
    require(not waiting, f"no result for {waiting}")
    return request


def _function_names(body):
    for tool in body.get("tools", ()):
        fields(tool, "type function")
        fields(tool["function"], "name description parameters")
    return [tool["function"]["name"] for tool in body.get("tools", ())]


def _ollama(body):
    fields(body, "model messages", "options tools think truncate shift stream")
    require(body.get("think") in (None, True, False, "low", "medium", "high", "max"), "think")
    parts = []
    for message in body["messages"]:
        fields(message, "role content", "images thinking tool_calls tool_name tool_call_id")
        role = message["role"]
        require(isinstance(message["content"], str), "content must be text")
        parts += [Part(role, picture=b64decode(image)) for image in message.get("images", ())]
        answers = message["tool_call_id"] if role == "tool" else None
        parts.append(Part(role, message["content"], call=answers, thinking=message.get("thinking")))
        for call in message.get("tool_calls", ()):
            require(isinstance(call["function"]["arguments"], dict), "arguments must be an object")
            parts.append(Part(role, json.dumps(call["function"]["arguments"]), call=call["id"]))
    return Request(_function_names(body), parts)


def _anthropic(body):
    fields(body, "model max_tokens messages", "stream thinking output_config tools cache_control")
    thinking = body.get("thinking", {"type": "disabled"})
    if thinking["type"] == "enabled":
        require(1024 <= thinking["budget_tokens"] < body["max_tokens"], "budget_tokens")
    for tool in body.get("tools", ()):
        fields(tool, "name description input_schema")
    parts = []
    for number, message in enumerate(body["messages"]):
        fields(message, "role content")
        require(message["role"] == ("user", "assistant")[number % 2], "roles must alternate")
        require(message["content"], "a message must have content")
        kinds = [block["type"] for block in message["content"]]
        require(kinds[-1] != "thinking", "the final block cannot be thinking")
        if any(block.get("id", "").startswith("reasoned") for block in message["content"]):
            require(kinds[0] == "thinking", "thinking must come back with its tool_use")
        for block in message["content"]:
            parts += _anthropic_block(message["role"], block)
    parts[-1].marked |= "cache_control" in body
    require(sum(part.marked for part in parts) <= 4, "at most four cache_control blocks")
    require("tools" in body or not any(part.call for part in parts), "tool_use needs tools")
    return Request([tool["name"] for tool in body.get("tools", ())], parts)


def _anthropic_block(role, block):
    kind, marked = block["type"], "cache_control" in block
    if kind == "text":
        fields(block, "type text", "cache_control")
        require(block["text"].strip(), "text blocks must not be blank")
        return [Part(role, block["text"], marked=marked)]
    if kind == "image":
        fields(block["source"], "type media_type data")
        return [Part(role, picture=b64decode(block["source"]["data"]), marked=marked)]
    if kind == "thinking":
        fields(block, "type thinking signature")
        return [Part(role, thinking=block["thinking"], signature=block["signature"])]
    if kind == "tool_use":
        fields(block, "type id name input")
        require(isinstance(block["input"], dict), "input must be an object")
        return [Part(role, json.dumps(block["input"]), call=block["id"])]
    fields(block, "type tool_use_id content", "cache_control")
    inner = [part for item in block["content"] for part in _anthropic_block("tool", item)]
    return _result(block["tool_use_id"], inner)


def _result(call, parts):
    text, marked = "".join(part.text for part in parts), any(part.marked for part in parts)
    pictures = [Part("tool", picture=part.picture) for part in parts if part.picture]
    return [*pictures, Part("tool", text, call=call, marked=marked)]


_OPENAI_FIELDS = "stream tools temperature service_tier prompt_cache_key prompt_cache_options"


def _openai_content(role, content, text_type, image_type):
    if isinstance(content, str):
        return [Part(role, content)]
    parts = []
    for part in content:
        marks = "prompt_cache_breakpoint cache_control"
        marked = any(mark in part for mark in marks.split())
        if part["type"] == text_type:
            fields(part, "type text", marks)
            parts.append(Part(role, part["text"], marked=marked))
        else:
            require(part["type"] == image_type, f"no part has the type {part['type']}")
            url = part["image_url"]["url"] if image_type == "image_url" else part["image_url"]
            picture = b64decode(url.removeprefix("data:image/png;base64,"), validate=True)
            parts.append(Part(role, picture=picture, marked=marked))
    return parts


def _chat(body):
    limits = "max_tokens max_completion_tokens"
    others = "reasoning_effort stream_options chat_template_kwargs"
    fields(body, "model messages", f"{_OPENAI_FIELDS} {limits} {others}")
    require(body.get("stream") or "stream_options" not in body, "stream_options needs stream")
    parts = []
    for message in body["messages"]:
        role = message["role"]
        content = _openai_content(role, message["content"], "text", "image_url")
        require(role == "user" or not any(p.picture for p in content), "only users send images")
        if role == "tool":
            fields(message, "role content tool_call_id")
            content = _result(message["tool_call_id"], content)
        elif role == "assistant":
            reasoning = "reasoning reasoning_content reasoning_details"
            fields(message, "role content", f"tool_calls {reasoning}")
            require(message["content"] or message.get("tool_calls"), "an empty assistant message")
            content[0].thinking = message.get("reasoning") or message.get("reasoning_content")
        parts += content
        for call in message.get("tool_calls", ()):
            fields(call, "id type function", "extra_content")
            json.loads(call["function"]["arguments"])
            parts.append(Part(role, call["function"]["arguments"], call=call["id"]))
    return Request(_function_names(body), parts)


def _responses(body):
    fields(body, "model input", f"{_OPENAI_FIELDS} max_output_tokens reasoning store include")
    for tool in body.get("tools", ()):
        fields(tool, "type name parameters strict", "description")
    parts, previous = [], None
    for item in body["input"]:
        kind = item.get("type", "message")
        require(previous != "reasoning" or "id" in item, "reasoning lacks its following item")
        if kind == "reasoning":
            fields(item, "type id summary encrypted_content")  # nothing is stored
            thinking = "".join(part["text"] for part in item["summary"])
            parts.append(Part("assistant", thinking=thinking, signature=item["encrypted_content"]))
        elif kind == "function_call":
            fields(item, "type call_id name arguments", "id status")
            reasoned = item["call_id"].startswith("reasoned") and "id" in item
            require(not reasoned or previous in ("reasoning", "message", kind), "lacks reasoning")
            parts.append(Part("assistant", item["arguments"], call=item["call_id"]))
        elif kind == "function_call_output":
            fields(item, "type call_id output")
            output = _openai_content("tool", item["output"], "input_text", "input_image")
            parts += _result(item["call_id"], output)
        elif item["role"] == "user":
            parts += _openai_content("user", item["content"], "input_text", "input_image")
        else:
            parts += _openai_content("assistant", item["content"], "output_text", None)
        previous = kind if item.get("role") != "user" else "user"
    return Request([tool["name"] for tool in body.get("tools", ())], parts)


_READERS = {"ollama": _ollama, "anthropic": _anthropic, "openai": _chat, "responses": _responses}
