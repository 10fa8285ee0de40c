"""Tool calls in plain text: those that a server failed to parse, or has no parser for."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from arcfast.models.messages import Message, Prompt, Reply, Tool, ToolCall

_TAG = "(?:think|thinking|thought|reasoning)"
THINKING_ENDS = re.compile(rf"</{_TAG}>|\[/THINK\]", re.I)
THINKING_BEGINS = re.compile(rf"<{_TAG}>|\[THINK\]", re.I)

_DECODER = json.JSONDecoder(strict=False)  # models put real line breaks into strings
_MOST_TRIES = 64  # each may read to the end, and a model in a loop can write thousands
_NAME = r"[\w.-]{1,64}"
_START = re.compile(
    rf"""(?P<json>\{{\s*"(?:name|type|function|tool|id|arguments|parameters)"\s*:)
    | <(?:function=|invoke\ name="|tool_call>(?={_NAME}\s*<arg_key>))(?P<element>{_NAME})"?>?
    | \[TOOL_CALLS\](?P<prefixed>{_NAME})\[ARGS\]""",
    re.X,
)
_OPENING = re.compile(rf'\{{\s*"name"\s*:\s*"(?P<name>{_NAME})"(?P<arguments>,\s*"arguments")?')
_CLOSING = re.compile(r"</tool_call>|\n```")
_ELEMENT_END = re.compile(r"</(?:function|invoke|tool_call)>")
_PARAMETER = re.compile(
    rf'<(?:parameter=|parameter name="|arg_key>)({_NAME})(?:"?>|</arg_key>\s*<arg_value>)'
)
_PARAMETER_END = re.compile(r"</(?:parameter|arg_value)>")
_MARKS = r"</?(?:tool_calls?|function_calls?)>|\[TOOL_CALLS\]|<\|python_tag\|>"
_RESULT = "<tool_response>"
_HOLE = "\0"  # stands where a call was, until its wrapping has gone too
_WRAPPED = re.compile(rf"```\w{{0,16}}\s{{0,8}}{_HOLE}\s{{0,8}}```|{_MARKS}|{_HOLE}")
_LISTED = re.compile(rf"\[\s{{0,8}}{_HOLE}[{_HOLE},\s]{{0,256}}\]")


class _CallInText(NamedTuple):
    start: int
    end: int
    call: ToolCall


def extract(text: str, tools: Sequence[Tool]) -> tuple[str, list[ToolCall]]:
    """The text without its calls, and the calls. One that is only thought about is not made."""
    start = max((match.end() for match in THINKING_ENDS.finditer(text)), default=0)
    unfinished = THINKING_BEGINS.search(text, start)
    end = unfinished.start() if unfinished else len(text)
    spoken, kept, position = text[start:end], [], 0
    calls: list[ToolCall] = []
    for match in _calls_in(spoken, tools):
        if calls and _RESULT in spoken[position : match.start]:
            break
        kept += [spoken[position : match.start], _HOLE]
        position = match.end
        if match.call not in calls:  # models often show a call, and then make it
            calls.append(match.call)
    if not calls:
        # Weak models close thinking that they never opened, after a call that they mean.
        before = THINKING_ENDS.split(text)[0]
        if start and "<tool_call>" in before and not THINKING_BEGINS.search(before):
            rest, calls = extract(before, tools)
        return (rest, calls) if calls else (text, [])
    kept.append(spoken[position:].partition(_RESULT)[0])  # a weak model goes on to invent results
    rest = _WRAPPED.sub("", _LISTED.sub(_HOLE, "".join(kept)))
    return (text[:start] + rest + text[end:]).strip(), calls


def arguments(given: object, name: str, tools: Sequence[Tool]) -> dict[str, Any]:
    """From an object, from JSON, or from the bare value of a tool's only parameter."""
    for _ in range(2):  # some servers encode the JSON twice
        if isinstance(given, str):
            with suppress(ValueError, RecursionError):
                given = _DECODER.decode(given)
    if isinstance(given, dict):
        return given
    names = [
        key for tool in tools if tool.name == name for key in tool.parameters.get("properties", ())
    ]
    bare = isinstance(given, str) and given.lstrip()[:1] not in ("", "{")
    return {names[0]: given} if bare and len(names) == 1 else {}


def plain_name(name: str) -> str:
    """Without a namespace before it, or a template's marks after it."""
    return re.split(r"[^\w.-]", name.strip())[0].rpartition(".")[2] or "unnamed"


def tools_in_words(prompt: Prompt) -> Prompt:
    """The same conversation, for a server that takes no tools."""
    listed = "\n".join(json.dumps(tool._asdict()) for tool in prompt.tools)
    guide = (
        f"You have these tools:\n{listed}\n\nTo call one, end your reply with the following, and "
        f"wait for its result.\n{_tagged(ToolCall('', 'NAME', {'PARAMETER': 'VALUE'}))}\n\n"
    )
    return replace(prompt, shared=guide + prompt.shared, tools=())


def turns_in_words(prompt: Prompt) -> Prompt:
    """The same conversation, for a server that would not show the model its earlier calls."""
    turns = tuple(
        (_reply_in_words(reply), _results_in_words(message)) for reply, message in prompt.turns
    )
    return replace(prompt, turns=turns)


def _tagged(call: ToolCall) -> str:
    written = json.dumps({"name": call.name, "arguments": call.arguments})
    return f"<tool_call>\n{written}\n</tool_call>"


def _reply_in_words(reply: Reply) -> Reply:
    return replace(
        reply, text="\n".join([reply.text, *map(_tagged, reply.calls)]).strip(), calls=()
    )


def _results_in_words(message: Message) -> Message:
    results = [f"{_RESULT}\n{result.text}\n</tool_response>" for result in message.results]
    return Message("\n".join([*results, message.text]).strip(), tuple(message.all_pictures))


def _calls_in(text: str, tools: Sequence[Tool]) -> Iterator[_CallInText]:
    position = 0
    for _ in range(_MOST_TRIES):
        if not (start := _START.search(text, position)):
            return
        match = (_element if start["element"] else _object)(text, start, tools)
        position = match.end if match else start.end()
        if match:
            yield match


def _object(text: str, start: re.Match[str], tools: Sequence[Tool]) -> _CallInText | None:
    """A call in JSON. One that is broken or names no tool counts only where it is plainly meant."""
    name, begin = start["prefixed"], start.start()
    tagged = bool(name) or text[:begin].rstrip().endswith("<tool_call>")
    opening = _OPENING.match(text, begin)
    # Beside a program it may be data, and a call would keep the program from being read.
    meant = tagged or (opening and opening["arguments"] and "```py" not in text)
    try:
        value, end = _DECODER.raw_decode(text, start.end() if name else begin)
    except (ValueError, RecursionError):
        closing = _CLOSING.search(text, begin)
        name, value = meant and (name or (opening and opening["name"])), {}
        end = closing.start() if closing else len(text)
    else:
        name, value = (name, value) if name else _name_and_arguments(value)
    if not name or not isinstance(name, str):
        return None
    name = plain_name(name)
    if not meant and all(tool.name != name for tool in tools):
        return None
    return _CallInText(begin, end, ToolCall("", name, arguments(value, name, tools)))


def _name_and_arguments(call: dict[str, Any]) -> tuple[Any, Any]:
    call = call["function"] if isinstance(call.get("function"), dict) else call
    if "description" in call:  # the tool's own declaration, echoed
        return None, None
    given = [call[key] for key in ("arguments", "parameters", "input") if key in call]
    flat = {key: value for key, value in call.items() if key != "name"}
    return call.get("name") or call.get("tool") or call.get("function"), [*given, flat][0]


def _element(text: str, start: re.Match[str], tools: Sequence[Tool]) -> _CallInText:
    """A call in the manner of XML, with raw values."""
    name, closing = start["element"], _ELEMENT_END.search(text, start.end())
    inside = text[start.end() : closing.start() if closing else None]
    _, *parts = _PARAMETER.split(inside)
    given = {
        key: _PARAMETER_END.split(value)[0].strip("\n")
        for key, value in zip(parts[::2], parts[1::2], strict=True)
        if closing or _PARAMETER_END.search(value)
    }
    call = ToolCall("", name, given if parts else arguments(inside.strip(), name, tools))
    return _CallInText(start.start(), closing.end() if closing else len(text), call)
