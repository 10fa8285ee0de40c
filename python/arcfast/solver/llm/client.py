"""Holds one task's conversations with one model: at once, within its budget, and never twice."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Protocol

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
from arcfast.solver.llm.replies.prose import Cause
from arcfast.solver.protocols import Entry
from arcfast.solver.result import StopReason
from arcfast.solver.transcript import turn_key

_POLL_SECONDS = 0.05
_PLENTY = 1_000_000  # calls


@dataclass
class Accounts:
    """What a run's tasks share about its models."""

    meter: SpendMeter
    unusable: Counter[Cause] = field(default_factory=Counter)  # replies, replayed ones included
    answered: set[Model] = field(default_factory=set)  # those that have ever finished a reply
    lock: threading.Lock = field(default_factory=threading.Lock)


class Conversation(Protocol):
    """A single prompt is one that is done after its first turn."""

    done: bool

    def advance(self, line: "Line") -> None:
        """Takes one turn. If the line gives no reply, the task has been stopped."""


class Host:
    """One model, as one task sees it."""

    def __init__(self, context: Context, model: Model, accounts: Accounts) -> None:
        self.context, self.model, self._accounts = context, model, accounts
        self._cut_offs = 0

    def hold(self, conversations: Sequence[Conversation]) -> None:
        """Runs each to its end, or until the task is stopped.

        Under a limit on calls they share what is left evenly, so no race decides who gets one.
        """
        budget, gone = self.context.budget, threading.Event()
        step = self.context.next_step()
        lines = {c: Line(self, f"{step}/{index}", gone) for index, c in enumerate(conversations)}
        with ThreadPoolExecutor(len(lines) or 1) as pool:
            try:
                while (live := [c for c in lines if not c.done]) and (
                    granted := budget.grant_calls(_PLENTY)
                ):
                    quotas = (len(range(first, granted, len(live))) for first in range(len(live)))
                    talks = [
                        pool.submit(_talk, one, lines[one], quota)
                        for one, quota in zip(live, quotas, strict=True)
                    ]
                    while wait(talks, _POLL_SECONDS).not_done:
                        if budget.interrupted or any(t.done() and t.exception() for t in talks):
                            gone.set()
                    budget.calls += sum(talk.result() for talk in talks)
            finally:
                gone.set()  # so that Ctrl-C in this thread does not wait for calls or cells

    def note(self, line: "Line", cause: Cause | None, *, for_program: bool) -> None:
        """Counts the line's last reply as unusable for this cause, or as usable.

        Many new ones cut off in a row suspend the task; or the run, if none has ever finished.
        """
        with self._accounts.lock:
            if cause:
                self._accounts.unusable[cause] += 1
            if for_program:
                self.context.replies[cause or "usable"] += 1
            if line.replayed or cause in ("refused", "too_long"):
                return
            if cause != "cut_off":
                self._accounts.answered.add(self.model)
            self._cut_offs = self._cut_offs + 1 if cause == "cut_off" else 0
            if self._cut_offs < self.context.settings.prompts.cut_offs:
                return
            advice = (
                f"{self._cut_offs} replies in a row from {self.model.settings.model} were cut "
                "off; raise `max_tokens` or lower `effort` under [calls] in --config, or use a "
                "model with a longer context"
            )
        if self.model not in self._accounts.answered:
            self._accounts.meter.stop(RunStopped(advice))
        stop_for(self.context, CallFailed(advice))


class Line:
    """One conversation's calls. A reply is stored before it is used, and replayed if it is."""

    def __init__(self, host: Host, key: str, gone: threading.Event) -> None:
        self.host, self.key, self.gone = host, key, gone
        self.turn = 0  # replies so far
        self.replayed = False  # whether the last came from the journal

    def stored_form(self) -> str | None:
        """The form that the next request took in an earlier go, if there was one.

        A choice that depends on the server's window must be replayed, since that may change.
        """
        entry = self.host.context.peek(turn_key(self.key, self.turn))
        return entry and str(json.loads(entry.reply).get("form", ""))

    def send(self, prompt: Prompt, form: str = "", *, shortest: bool = False) -> Reply | None:
        """None if the task is stopped. That happens too if the `shortest` prompt is too long."""
        context, model = self.host.context, self.host.model
        key = turn_key(self.key, self.turn)
        said = prompt.turns[-1][1].text if prompt.turns else prompt.text
        stored = context.recall(key, said)
        self.replayed = stored is not None
        if stored is not None:
            self.turn += 1
            return Reply.from_dict(json.loads(stored))
        if not context.budget.allows_step():
            return None
        try:
            reply = model.ask(prompt, caller_of(context, self.gone))
            if reply.finish == "too_long" and shortest:
                raise CallFailed(
                    f"the task does not fit in the context of {model.settings.model}; use a model "
                    "or a server with a longer context, or raise any `window` under [calls]"
                )
        except ModelError as failure:
            stop_for(context, failure)
            return None
        fields = reply.to_dict() | {"model": model.settings.model, "form": form}
        context.remember(key, Entry("reply", said, json.dumps(fields)))
        self.turn += 1
        return reply


def caller_of(context: Context, gone: threading.Event | None = None) -> Caller:
    budget = context.budget
    return Caller(context.task.id, lambda: 0 if gone and gone.is_set() else budget.remaining())


def stop_for(context: Context, failure: ModelError) -> None:
    """Stops the task for the reason that a failed call gives."""
    if not (isinstance(failure, Abandoned) and context.budget.out_of_time()):
        reason = StopReason.COST if isinstance(failure, CapReached) else StopReason.SUSPENDED
        context.budget.stop(reason, str(failure))


def _talk(conversation: Conversation, line: Line, quota: int) -> int:
    """Gives the number of replies that it got."""
    budget, first = line.host.context.budget, line.turn
    while not conversation.done and line.turn - first < quota and not line.gone.is_set():
        before = line.turn
        if not budget.out_of_time():
            conversation.advance(line)
        if line.turn == before:
            break
    return line.turn - first
