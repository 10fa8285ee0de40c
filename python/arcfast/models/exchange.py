"""What is sent to a model, and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Finish = Literal["complete", "cut_off", "refused", "too_long"]


@dataclass(frozen=True)
class Prompt:
    shared: str  # the same in all of a task's prompts; sent first, so that servers can cache it
    question: str
    temperature: float | None = None

    @property
    def text(self) -> str:
        return self.shared + self.question


class Usage(NamedTuple):
    """Token counts. `input` includes both cache counts, and `output` includes thinking."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True)
class Reply:
    text: str  # without the thinking, where the server keeps that apart
    finish: Finish = "complete"  # "too_long" is about the prompt
    usage: Usage | None = None  # None if the server did not say
    dollars: float | None = None  # the server's own figure, if it gives one


class Caller(NamedTuple):
    """The task that a call is made for."""

    task: str
    remaining: Callable[[], float]  # seconds that it will still wait; 0 once it is interrupted


class Provider(Protocol):
    """One model on one server. It makes single attempts: no retries and no accounts.

    Constructing one checks, at no cost, whatever it can of the server, the key and the model.
    """

    max_tokens: int  # the most that a reply may take, thinking included

    def send(self, prompt: Prompt, remaining: Callable[[], float]) -> Reply:
        """Raises a ModelError. Hangs up once `remaining` gives 0."""

    def close(self) -> None: ...
