"""Single prompts: conversations of one turn, put again if the reply cannot be used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

from arcfast.models import Prompt, Reply
from arcfast.solver.llm import prompts
from arcfast.solver.llm.client import Host, Line
from arcfast.solver.llm.replies.prose import Cause, Unusable

T = TypeVar("T")


@dataclass(frozen=True)
class Question(Generic[T]):
    template: str
    values: Mapping[str, object]
    read: Callable[[Reply], T]  # raises Unusable
    temperature: float
    retries: int = 0
    for_program: bool = False


class Answer(NamedTuple, Generic[T]):
    value: T
    key: str  # of the conversation in the journal


class Asker:
    def __init__(self, host: Host) -> None:
        self._host, self.context = host, host.context
        self._shared = cache(partial(prompts.shared, self.context.task, self.context.settings))

    def ask(self, questions: Sequence[Question[T]]) -> list[Answer[T] | None]:
        """None where no reply was usable, or the task was stopped first."""
        if not questions or self.context.budget.stopped:
            return [None] * len(questions)
        twins = prompts.Twins()
        askings = [
            _Asking(q, twins.number(prompts.question(q.template, q.values)), self._shared)
            for q in questions
        ]
        self._host.hold(askings)
        return [asking.answer for asking in askings]

    def ask_one(self, question: Question[T]) -> Answer[T] | None:
        return self.ask([question])[0]


class _Asking(Generic[T]):
    def __init__(self, question: Question[T], twin: int, shared: Callable[[bool], str]) -> None:
        self.done = False
        self.answer: Answer[T] | None = None
        self._question, self._twin, self._shared = question, twin, shared
        self._retries = question.retries
        self._brief = False  # with as little as can be, since the whole did not fit
        self._setback: Cause | None = None  # what was wrong with the last reply

    def advance(self, line: Line) -> None:
        question = self._question
        text = prompts.question(
            question.template, question.values, self._brief, self._setback, self._twin
        )
        prompt = Prompt(self._shared(self._brief), text, question.temperature)
        if (reply := line.send(prompt, shortest=self._brief)) is None:
            return
        cause = None
        try:
            self.answer = Answer(question.read(reply), line.key)
        except Unusable as unusable:
            cause = unusable.cause if reply.finish == "complete" else reply.finish
        line.host.note(line, cause, for_program=question.for_program)
        if cause == "too_long":
            self._brief = True
        elif cause and self._retries:
            self._retries, self._setback = self._retries - 1, cause
        else:
            self.done = True
