"""One request to a server, and its reply while that arrives."""

import json
import time
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, TypeVar

from arcfast.models import features, text_calls
from arcfast.models.features import Feature
from arcfast.models.messages import Finish, Prompt, Reply, Tool, ToolCall, Usage
from arcfast.models.settings import ReasoningEffort

T = TypeVar("T")

# A reply is past `max_tokens` for certain once it is this long, whatever the server's tokenizer.
_CHARACTERS_PER_TOKEN, _SPARE_CHARACTERS = 8, 65_536
_PIECES_PER_TOKEN, _SPARE_PIECES = 2, 128
_FASTEST_TOKENS_PER_SECOND = 2000  # bounds thinking that is billed but not shown


@dataclass
class Activity:
    """When a server was last heard from, on the monotonic clock."""

    last_byte: float = field(default_factory=time.monotonic)  # a keep-alive counts
    last_piece: float | None = None  # of the reply itself


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)  # pieces of JSON

    def read(self, tools: Sequence[Tool]) -> ToolCall:
        name = text_calls.plain_name(self.name)
        return ToolCall(self.id, name, text_calls.arguments("".join(self.arguments), name, tools))


class Exchange:
    """A provider builds its request from this, and writes into it what the server answers."""

    def __init__(
        self,
        prompt: Prompt,
        max_tokens: int,
        unsupported: Set[Feature],
        on_begun: Callable[[], None],
    ) -> None:
        self.prompt, self.max_tokens, self.on_begun = prompt, max_tokens, on_begun
        self.tried: list[Feature] = []
        self.activity = Activity()
        self.text: list[str] = []
        self.thinking: list[str] = []
        self.calls: list[PartialCall] = []
        self.native: dict[str, Any] = {}
        self.finish: Finish | None = None
        self.usage: Usage | None = None
        self.dollars: float | None = None
        self.thinks_unseen = False  # whether more may have been written than has come
        self.failed_midway = False  # whether the server reported an error inside its answer
        self._unsupported, self._started = unsupported, time.monotonic()
        self._characters = self._pieces = 0

    def tries(self, feature: Feature) -> bool:
        """Whether to use the feature. If so, an error that matches it is blamed on it."""
        if feature in self._unsupported:
            return False
        self.tried.append(feature)
        return True

    def reasoning_effort(self, wanted: ReasoningEffort) -> ReasoningEffort | None:
        """The nearest level that the model may have; None if it takes no effort."""
        levels = features.nearest_levels(wanted)
        level = next((each for each in levels if self.tries(features.effort_level(each))), None)
        return level if self.tries(features.EFFORT) else None

    def fitted_prompt(self) -> Prompt:
        """Without pictures, or with tools and calls put into words, if the model needs that."""
        prompt = self.prompt
        pictured = prompt.pictures or any(message.all_pictures for _, message in prompt.turns)
        if pictured and not self.tries(features.PICTURES):
            prompt = prompt.without_pictures()
        if prompt.tools and not self.tries(features.TOOLS):
            return text_calls.turns_in_words(text_calls.tools_in_words(prompt))
        if prompt.tools and prompt.turns and not self.tries(features.PAST_CALLS):
            return text_calls.turns_in_words(prompt)
        return prompt

    def add(self, pieces: list[str], piece: str | None) -> None:
        """Every piece of a reply goes through here, to be counted."""
        if piece:
            if not isinstance(piece, str):
                raise TypeError(f"text was expected, not {type(piece).__name__}")
            pieces.append(piece)
            self._characters += len(piece)
            self._pieces += 1
            self.activity.last_piece = time.monotonic()

    def add_call(self, identifier: str | None, name: str, arguments: object) -> PartialCall:
        """Servers give arguments as JSON text or as an object."""
        self.calls.append(call := PartialCall(identifier or "", name))
        self.add_arguments(call, arguments)
        return call

    def add_arguments(self, call: PartialCall, arguments: object) -> None:
        if arguments:
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            self.add(call.arguments, text)

    @property
    def overran(self) -> bool:
        return (
            self._characters > _CHARACTERS_PER_TOKEN * self.max_tokens + _SPARE_CHARACTERS
            or self._pieces + len(self.calls) > _PIECES_PER_TOKEN * self.max_tokens + _SPARE_PIECES
        )

    @property
    def used_tokens(self) -> bool:
        return bool(self.usage or self._pieces)

    def most_output(self) -> int:
        """The most tokens that a server which has stopped can have written."""
        unseen = self.thinks_unseen * (time.monotonic() - self._started)
        most = min(self.max_tokens, self._characters + int(unseen * _FASTEST_TOKENS_PER_SECOND))
        return max(most, self.usage.output if self.usage else 0)

    def reply(self) -> Reply:
        assert self.finish
        text, thinking = "".join(self.text), "".join(self.thinking)
        tools = self.prompt.tools
        calls = [call.read(tools) for call in self.calls]
        if self.finish == "complete" and not text.strip() and not calls:
            # A server that misses the end of the thinking files the answer under it.
            text, thinking = thinking, ""
        rest = text
        if tools and not calls:
            rest, calls = text_calls.extract(text, tools)
        if self.finish != "complete" and calls:
            broken_off = self.finish == "refused" or not calls[-1].arguments
            calls = calls[:-1] if broken_off else calls
        text = rest if calls else text  # the model should see the call that it did not finish
        usage = self.usage if self.usage and self.usage.input else None  # zeros mean no count
        reply = Reply(
            text, self.finish, usage, self.dollars, self._named(calls), thinking, self.native
        )
        return Reply.from_dict(encodable(reply.to_dict()))

    def _named(self, calls: list[ToolCall]) -> tuple[ToolCall, ...]:
        """Each with an id of its own: nine letters and digits, which every server takes."""
        named: dict[str, ToolCall] = {}
        for number, call in enumerate(calls):
            if not call.id or call.id in named:
                call = call._replace(id=f"c{len(self.prompt.turns):04}n{number:03}")
            named[call.id] = call
        return tuple(named.values())


def encodable(value: T) -> T:
    """JSON can carry half a surrogate pair, which could be neither stored nor sent."""
    text = json.dumps(value, ensure_ascii=False)
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    clean: T = json.loads(paired.encode(errors="replace"), parse_constant=str)
    return clean
