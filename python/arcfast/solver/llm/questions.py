"""Single prompts: conversations of one turn, put again if the reply cannot be used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

from arcfast.models import Prompt, Reply
from arcfast.solver.llm import prompts
from arcfast.solver.llm.client import Channel, ModelClient
from arcfast.solver.llm.replies.prose import Cause, Unusable

T = TypeVar("T")


@dataclass(frozen=True)
class Question(Generic[T]):
    """A template to fill and send, and how to read the reply."""

    template: str
    values: Mapping[str, object]
    read: Callable[[Reply], T]  # raises Unusable
    temperature: float
    retries: int = 0
    for_program: bool = False  # whether it asks for a program


class Parsed(NamedTuple, Generic[T]):
    value: T
    key: str  # of the conversation in the journal


class Asker:
    """Puts questions about one task to one model."""

    def __init__(self, client: ModelClient) -> None:
        self._client, self.context = client, client.context
        self._shared = cache(partial(prompts.shared, self.context.task, self.context.settings))

    def ask(self, questions: Sequence[Question[T]]) -> list[Parsed[T] | None]:
        """None where no reply was usable, or the task was stopped first."""
        if not questions or self.context.budget.stopped:
            return [None] * len(questions)
        duplicates = prompts.Duplicates()
        conversations = [
            _SinglePrompt(
                q, duplicates.number(prompts.question(q.template, q.values)), self._shared
            )
            for q in questions
        ]
        self._client.run(conversations)
        return [conversation.answer for conversation in conversations]

    def ask_one(self, question: Question[T]) -> Parsed[T] | None:
        return self.ask([question])[0]


class _SinglePrompt(Generic[T]):
    def __init__(
        self, question: Question[T], duplicate: int, shared: Callable[[bool], str]
    ) -> None:
        self.done = False
        self.answer: Parsed[T] | None = None
        self._question, self._duplicate, self._shared = question, duplicate, shared
        self._retries = question.retries
        self._short = False  # with as little as can be, since the whole did not fit
        self._last_failure: Cause | None = None  # what was wrong with the last reply

    def advance(self, channel: Channel) -> None:
        question = self._question
        text = prompts.question(
            question.template, question.values, self._short, self._last_failure, self._duplicate
        )
        prompt = Prompt(self._shared(self._short), text, question.temperature)
        if (reply := channel.send(prompt, short=self._short)) is None:
            return
        cause = None
        try:
            self.answer = Parsed(question.read(reply), channel.key)
        except Unusable as unusable:
            cause = unusable.cause if reply.finish == "complete" else reply.finish
        channel.client.record_reply(channel, cause, for_program=question.for_program)
        if cause == "too_long":
            self._short = True
        elif cause and self._retries:
            self._retries, self._last_failure = self._retries - 1, cause
        else:
            self.done = True
