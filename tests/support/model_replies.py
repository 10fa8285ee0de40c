"""Writes a scripted reply in each protocol, as the pieces of a stream."""

import json


def sse(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def halves(text):
    return filter(None, (text[: len(text) // 2], text[len(text) // 2 :]))


def error_body(protocol, message, code):
    if protocol == "ollama":
        return {"error": message}
    if protocol == "anthropic":
        return {"type": "error", "error": {"type": code, "message": message}}
    return {"error": {"message": message, "type": code, "code": code, "param": None}}


def error_event(protocol, message, code):
    if protocol == "responses":
        return sse({"type": "error", "code": code, "message": message, "param": None})
    body = error_body(protocol, message, code)
    return json.dumps(body) + "\n" if protocol == "ollama" else sse(body)


def render(call, say, read, written):
    """The first piece opens the reply, and says nothing."""
    prefix = "reasoned" if say.thinking else "call"
    calls = [(f"{prefix}_{call.turn}_{n}", *made) for n, made in enumerate(say.calls)]
    return list(_RENDERERS[call.protocol](call, say, calls, read, written))


def _json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _ollama(call, say, calls, read, written):
    messages = [
        {},
        *({"thinking": piece} for piece in halves(say.thinking)),
        *({"content": piece} for piece in halves(say.text or "")),
        *(
            {"tool_calls": [{"id": i, "function": {"name": n, "arguments": a}}]}
            for i, n, a in calls
        ),
    ]
    for message in messages:
        yield json.dumps({"message": {"role": "assistant", "content": ""} | message}) + "\n"
    reason = "length" if say.finish == "cut_off" else "stop"
    counts = {"prompt_eval_count": read, "eval_count": written}
    yield json.dumps({"done": True, "done_reason": reason, **counts}) + "\n"


def _anthropic(call, say, calls, read, written):
    usage = {"input_tokens": read, "output_tokens": 1, **say.usage}
    message = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
    yield sse({"type": "message_start", "message": message})
    blocks = []
    if say.thinking:
        deltas = [("thinking", "thinking", piece) for piece in halves(say.thinking)]
        if say.text or calls or say.finish == "complete":  # otherwise it was cut off unsigned
            deltas.append(("signature", "signature", call.signature))
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if say.text:
        deltas = [("text", "text", piece) for piece in halves(say.text)]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for identifier, name, arguments in calls:
        deltas = [("input_json", "partial_json", piece) for piece in halves(_json(arguments))]
        blocks.append(({"type": "tool_use", "id": identifier, "name": name, "input": {}}, deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield sse({"type": "content_block_start", "index": index, "content_block": block})
        for kind, field, piece in deltas:
            delta = {"type": f"{kind}_delta", field: piece}
            yield sse({"type": "content_block_delta", "index": index, "delta": delta})
        yield sse({"type": "content_block_stop", "index": index})
    usual = "tool_use" if calls else "end_turn"
    reason = {"cut_off": "max_tokens", "refused": "refusal"}.get(say.finish, usual)
    usage = {"output_tokens": written}
    yield sse({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage})
    yield sse({"type": "message_stop"})


def _chat(call, say, calls, read, written):
    usual = "tool_calls" if calls else "stop"
    reason = {"cut_off": "length", "refused": "content_filter"}.get(say.finish, usual)
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    head = {"id": "c", "service_tier": call.body.get("service_tier", "default")}
    made = [
        {"id": i, "type": "function", "function": {"name": name, "arguments": _json(arguments)}}
        for i, name, arguments in calls
    ]
    if not call.body.get("stream"):
        message = {"content": say.text, "reasoning": say.thinking, "tool_calls": made}
        choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": reason}
        yield json.dumps(head | {"choices": [choice], "usage": usage | say.usage})
        return
    deltas = [
        {"role": "assistant", "content": None},
        *({"reasoning": piece} for piece in halves(say.thinking)),
        *({"content": piece} for piece in halves(say.text or "")),
    ]
    for index, whole in enumerate(made):
        opening = whole | {"index": index, "function": whole["function"] | {"arguments": ""}}
        deltas.append({"tool_calls": [opening]})
        for piece in halves(whole["function"]["arguments"]):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    head["object"] = "chat.completion.chunk"
    for delta, ending in [*((delta, None) for delta in deltas), ({}, reason)]:
        yield sse(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": ending}]})
    if call.body.get("stream_options", {}).get("include_usage"):
        yield sse(head | {"choices": [], "usage": usage | say.usage})
    yield "data: [DONE]\n\n"


def _responses(call, say, calls, read, written):
    items = []  # each with the name and the text of its deltas
    if say.thinking:
        item = {"type": "reasoning", "summary": [{"type": "summary_text", "text": say.thinking}]}
        if "reasoning.encrypted_content" in call.body.get("include", ()):
            item["encrypted_content"] = call.signature
        items.append((item, "reasoning_summary_text", say.thinking))
    if say.text:
        content = [{"type": "output_text", "text": say.text}]
        item = {"type": "message", "role": "assistant", "status": "completed", "content": content}
        items.append((item, "output_text", say.text))
    for identifier, name, arguments in calls:
        item = {"type": "function_call", "call_id": identifier, "name": name}
        text = _json(arguments)
        items.append((item | {"arguments": text}, "function_call_arguments", text))
    response = {"id": "r", "object": "response", "status": "in_progress", "output": []}
    events = [{"type": "response.created", "response": response}]
    for index, (item, name, text) in enumerate(items):
        item["id"] = f"item_{call.turn}_{index}"
        events += [{"type": f"response.{name}.delta", "delta": piece} for piece in halves(text)]
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    reason = {"cut_off": "max_output_tokens", "refused": "content_filter"}.get(say.finish)
    usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    response = response | {
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [item for item, _, _ in items],
        "service_tier": call.body.get("service_tier", "default"),
        "usage": usage | say.usage,
    }
    events.append({"type": f"response.{response['status']}", "response": response})
    yield from map(sse, events) if call.body.get("stream") else [json.dumps(response)]


_RENDERERS = {"ollama": _ollama, "anthropic": _anthropic, "openai": _chat, "responses": _responses}
