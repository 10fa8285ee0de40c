"""What is sent to a model, and what comes back."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

Finish = Literal["complete", "cut_off", "refused", "too_long"]

NO_REPLY = "(no reply)"  # stands for an empty one, since servers reject a turn with no text

_WORD = re.compile(r" ?[A-Za-z]{1,4}| {2,8}")
_LEAST_ROOM = 0.25  # of a window
_PICTURE_TOKENS = 256  # usual for a picture of a few grids


class Usage(NamedTuple):
    """Token counts. `input` includes the cache counts, and `output` includes thinking."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0  # the part of `cache_write` that is kept for an hour, at a higher price
    flex: bool = False  # whether the server says that it used its slower, cheaper tier


class Tool(NamedTuple):
    name: str
    description: str
    parameters: Mapping[str, Any]  # a JSON schema

    def as_function(self) -> dict[str, Any]:
        """Its declaration for Chat Completions, and for Ollama."""
        return {"type": "function", "function": self._asdict()}


class ToolCall(NamedTuple):
    id: str
    name: str  # not always of a tool that exists
    arguments: dict[str, Any]  # empty if they could not be read


class ToolResult(NamedTuple):
    call: ToolCall
    text: str
    pictures: tuple[bytes, ...] = ()  # PNG files


class Message(NamedTuple):
    """What follows a reply: a result for each of its calls, and anything else to say."""

    text: str = ""
    pictures: tuple[bytes, ...] = ()
    results: tuple[ToolResult, ...] = ()

    @property
    def texts(self) -> list[str]:
        return [*(result.text for result in self.results), self.text]

    @property
    def all_pictures(self) -> list[bytes]:
        return [*(png for result in self.results for png in result.pictures), *self.pictures]

    def without_pictures(self) -> "Message":
        results = tuple(result._replace(pictures=()) for result in self.results)
        return Message(self.text, (), results)


@dataclass(frozen=True)
class Reply:
    text: str  # without the thinking, where the server keeps that apart
    finish: Finish = "complete"  # "too_long" is about the prompt
    usage: Usage | None = None  # None if the server did not say
    dollars: float | None = None  # the server's own figure, if it gives one
    calls: tuple[ToolCall, ...] = ()
    thinking: str = ""
    # By protocol, what its server needs back in the next turn, such as signed reasoning.
    native: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """For JSON. Fields that are empty are left out."""
        optional = {
            "usage": self.usage and self.usage._asdict(),
            "dollars": self.dollars,
            "calls": [call._asdict() for call in self.calls],
            "thinking": self.thinking,
            "native": self.native,
        }
        return {"text": self.text, "finish": self.finish} | {k: v for k, v in optional.items() if v}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Reply":
        return cls(
            fields["text"],
            fields["finish"],
            Usage(**fields["usage"]) if "usage" in fields else None,
            fields.get("dollars"),
            tuple(ToolCall(**call) for call in fields.get("calls", ())),
            fields.get("thinking", ""),
            fields.get("native", {}),
        )


@dataclass(frozen=True)
class Prompt:
    """A conversation, up to the reply that is wanted. A single question has no `turns`."""

    shared: str  # the same in all of a task's prompts; sent first, so that servers can cache it
    question: str
    temperature: float | None = None
    pictures: tuple[bytes, ...] = ()  # PNG files that go with `shared`
    tools: tuple[Tool, ...] = ()
    turns: tuple[tuple[Reply, Message], ...] = ()

    @property
    def text(self) -> str:
        """Of the opening message."""
        return self.shared + self.question

    def then(self, reply: Reply, message: Message) -> "Prompt":
        if tuple(result.call for result in message.results) != reply.calls:
            raise ValueError("a reply's tool calls need one result each, in their order")
        return replace(self, turns=(*self.turns, (reply, message)))

    def without_pictures(self) -> "Prompt":
        turns = tuple((reply, message.without_pictures()) for reply, message in self.turns)
        return replace(self, pictures=(), turns=turns)

    @property
    def tokens(self) -> int:
        """An estimate. Words take a token for a few letters; grids, one for each character."""
        return self.count(lambda text: len(_WORD.sub("w", text)), _PICTURE_TOKENS)

    def room_in(self, window: int) -> int:
        """Tokens that a reply may have in a context of this size.

        The estimate of the prompt may be high, so near the end the server is left to decide.
        """
        return max(window - self.tokens, int(window * _LEAST_ROOM), 1)

    def count(self, in_text: Callable[[str], int], in_picture: int) -> int:
        """Tokens: the server's last count, and what has been added since by these measures."""
        total = in_text(self.text + json.dumps(self.tools)) + in_picture * len(self.pictures)
        for reply, message in self.turns:
            if reply.usage:
                total = reply.usage.input + reply.usage.output
            else:
                total += in_text(json.dumps(reply.to_dict()))
            total += sum(map(in_text, message.texts)) + in_picture * len(message.all_pictures)
        return total


class Abilities(NamedTuple):
    max_tokens: int  # the most that a reply may take, thinking included
    window: int | None = None  # tokens of prompt and reply together; None if nobody says
    tools: bool = True
    pictures: bool = False


class Caller(NamedTuple):
    """The task that a call is made for."""

    task: str
    remaining: Callable[[], float]  # seconds that it will still wait; 0 once it is interrupted
