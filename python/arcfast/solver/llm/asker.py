"""Puts one task's questions to one model: concurrently, within its limits, and never twice."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from arcfast.models import (
    Abandoned,
    Caller,
    CallFailed,
    CapReached,
    Model,
    ModelError,
    Prompt,
    Reply,
    RunStopped,
    SpendMeter,
)
from arcfast.solver.context import Context
from arcfast.solver.limits import Stop
from arcfast.solver.llm import prompts
from arcfast.solver.llm.replies import Cause, Unusable
from arcfast.solver.protocols import Entry
from arcfast.solver.result import StopReason

T = TypeVar("T")


@dataclass(frozen=True)
class Question(Generic[T]):
    template: str
    values: Mapping[str, object]
    read: Callable[[Reply], T]  # raises Unusable
    temperature: float
    retries: int = 0
    brief: bool = False  # with as little feedback as can be, since the whole did not fit
    setback: Cause | None = None  # what was wrong with the last reply to it


class Answer(NamedTuple, Generic[T]):
    value: T
    key: str  # of the exchange in the journal


class Asker:
    def __init__(
        self,
        context: Context,
        model: Model,
        meter: SpendMeter,
        unusable: Counter[Cause],
        answered: set[Model],
    ) -> None:
        """`answered` holds the run's models that have finished a reply."""
        self.context = context
        self._model, self._meter, self._unusable, self._answered = model, meter, unusable, answered
        self._cut_offs = 0

    def ask(self, questions: Sequence[Question[T]]) -> list[Answer[T] | None]:
        """None for no usable reply. A limit or a fault halts the task once these are scored."""
        if not questions:
            return []
        answers: dict[int, Answer[T]] = {}
        again = self._round(dict(enumerate(questions)), answers)
        with suppress(Stop):  # the limits remember it
            while again:
                again = self._round(again, answers)
        return [answers.get(index) for index in range(len(questions))]

    def ask_one(self, question: Question[T]) -> Answer[T] | None:
        """Raises Stop, rather than giving None, if the question could not be put."""
        [answer] = self.ask([question])
        if answer is None:
            self.context.limits.check_halted()
        return answer

    @cached_property
    def _shared(self) -> str:
        return prompts.shared(self.context.task, self.context.settings)

    def _round(
        self, questions: Mapping[int, Question[T]], answers: dict[int, Answer[T]]
    ) -> dict[int, Question[T]]:
        """One step. Adds to `answers`, and returns the questions that are worth putting again."""
        step = self.context.next_step()
        granted = list(questions)[: self.context.limits.take_calls(len(questions))]
        keys = {index: f"{step}/{index}" for index in granted}
        replies = self._exchange({key: questions[index] for index, key in keys.items()})
        again = {}
        for index, key in keys.items():
            if (reply := replies.get(key)) is None:
                continue
            question = questions[index]
            try:
                answers[index] = Answer(question.read(reply), key)
            except Unusable as unusable:
                cause = unusable.cause if reply.finish == "complete" else reply.finish
                self._unusable[cause] += 1
                if cause == "too_long":
                    again[index] = replace(question, brief=True)
                elif question.retries:
                    again[index] = replace(question, retries=question.retries - 1, setback=cause)
        return again

    def _exchange(self, questions: Mapping[str, Question[T]]) -> dict[str, Reply]:
        """The stored replies, and new ones for the rest."""
        worded = {key: self._word(question) for key, question in questions.items()}
        stored = {key: self.context.recall(key, prompt.text) for key, prompt in worded.items()}
        replies = {key: _decode(reply) for key, reply in stored.items() if reply is not None}
        gone = threading.Event()
        caller = caller_of(self.context, gone)
        with ThreadPoolExecutor(len(questions) or 1) as pool:
            try:
                calls = {
                    key: pool.submit(self._call, key, prompt, caller, questions[key].brief)
                    for key, prompt in worded.items()
                    if key not in replies
                }
                for key, call in calls.items():
                    try:
                        replies[key] = call.result()
                        self._watch_cut_offs(questions[key], replies[key])
                    except ModelError as failure:
                        stop_for(self.context, failure)
            finally:
                gone.set()  # so that Ctrl-C in this thread does not wait for the calls
        return replies

    def _word(self, question: Question[T]) -> Prompt:
        text = prompts.question(
            question.template, question.values, question.brief, question.setback
        )
        return Prompt(self._shared, text, question.temperature)

    def _call(self, key: str, prompt: Prompt, caller: Caller, brief: bool) -> Reply:
        name = self._model.settings.model
        reply = self._model.ask(prompt, caller)
        if reply.finish == "too_long" and brief:
            raise CallFailed(
                f"the task does not fit in the context of {name}, and a prompt is never cut; "
                "use a model with a longer context, or raise `window` under [calls] if it is set"
            )
        stored = json.dumps({"text": reply.text, "finish": reply.finish, "model": name})
        self.context.remember(key, Entry("reply", prompt.text, stored))
        return reply

    def _watch_cut_offs(self, question: Question[T], reply: Reply) -> None:
        """Many in a row suspend the task; or the run, if the model has never finished a reply."""
        if reply.finish == "complete" or _usable(question, reply):
            self._answered.add(self._model)
            self._cut_offs = 0
        self._cut_offs += reply.finish == "cut_off" and not _usable(question, reply)
        if self._cut_offs >= self.context.settings.prompts.cut_offs:
            advice = (
                f"{self._cut_offs} replies in a row from {self._model.settings.model} were cut "
                "off; raise `max_tokens` or lower `effort` under [calls] in --config, or use a "
                "model with a longer context"
            )
            if self._model not in self._answered:
                self._meter.stop(RunStopped(advice))
            raise CallFailed(advice)


def caller_of(context: Context, gone: threading.Event | None = None) -> Caller:
    limits = context.limits
    return Caller(context.task.id, lambda: 0 if gone and gone.is_set() else limits.patience())


def stop_for(context: Context, failure: ModelError) -> Stop:
    """Halts the task for the reason that a failed call gives."""
    reason = StopReason.COST if isinstance(failure, CapReached) else StopReason.SUSPENDED
    try:
        if isinstance(failure, Abandoned):
            context.limits.check()  # which of the limits it was
    except Stop as stop:
        return stop
    context.limits.halt(reason, str(failure))
    return Stop(reason, str(failure))


def _usable(question: Question[T], reply: Reply) -> bool:
    with suppress(Unusable):
        question.read(reply)
        return True
    return False


def _decode(stored: str) -> Reply:
    fields = json.loads(stored)
    return Reply(fields["text"], fields["finish"])
