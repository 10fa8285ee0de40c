"""Runs one task's conversations with one model: at once, within its budget, and never twice."""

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
from arcfast.solver.environment import POLL_SECONDS
from arcfast.solver.llm.replies.prose import Cause
from arcfast.solver.protocols import Entry
from arcfast.solver.result import StopReason
from arcfast.solver.transcript import turn_key

_UNLIMITED = 1_000_000  # calls to ask the budget for, so as to get all that are left


@dataclass
class SharedState:
    """What a run's tasks share about its models."""

    meter: SpendMeter
    unusable: Counter[Cause] = field(default_factory=Counter)  # replies, replayed ones included
    answered: set[Model] = field(default_factory=set)  # those that have ever finished a reply
    lock: threading.Lock = field(default_factory=threading.Lock)


class Conversation(Protocol):
    """A single prompt is one that is done after its first turn."""

    done: bool

    def advance(self, channel: "Channel") -> None:
        """Takes one turn. If the channel gives no reply, the task has been stopped."""


class ModelClient:
    """One model, as one task sees it."""

    def __init__(self, context: Context, model: Model, shared: SharedState) -> None:
        self.context, self.model, self._shared = context, model, shared
        self._cut_offs = 0

    def run(self, conversations: Sequence[Conversation]) -> None:
        """Runs each to its end, or until the task is stopped.

        Under a limit on calls they share what is left evenly, so no race decides who gets one.
        """
        budget, cancelled = self.context.budget, threading.Event()
        step = self.context.next_step()
        channels = {
            c: Channel(self, f"{step}/{index}", cancelled) for index, c in enumerate(conversations)
        }
        with ThreadPoolExecutor(len(channels) or 1) as pool:
            try:
                while (live := [c for c in channels if not c.done]) and (
                    granted := budget.grant_calls(_UNLIMITED)
                ):
                    # As if the calls were dealt out in turn.
                    quotas = (len(range(first, granted, len(live))) for first in range(len(live)))
                    futures = [
                        pool.submit(_take_turns, one, channels[one], quota)
                        for one, quota in zip(live, quotas, strict=True)
                    ]
                    while wait(futures, POLL_SECONDS).not_done:
                        if budget.interrupted or any(f.done() and f.exception() for f in futures):
                            cancelled.set()
                    budget.calls += sum(future.result() for future in futures)
            finally:
                cancelled.set()  # so that Ctrl-C in this thread does not wait for calls or cells

    def record_reply(self, channel: "Channel", cause: Cause | None, *, for_program: bool) -> None:
        """Counts the channel's last reply as unusable for this cause, or as usable.

        Too many new replies that are cut off in a row suspend the task. If the model has never
        finished a reply, they stop the whole run.
        """
        with self._shared.lock:
            if cause:
                self._shared.unusable[cause] += 1
            if for_program:
                self.context.replies[cause or "usable"] += 1
            if channel.replayed or cause in ("refused", "too_long"):
                return
            if cause != "cut_off":
                self._shared.answered.add(self.model)
            self._cut_offs = self._cut_offs + 1 if cause == "cut_off" else 0
            if self._cut_offs < self.context.settings.prompts.cut_offs:
                return
            advice = (
                f"{self._cut_offs} replies in a row from {self.model.settings.model} were cut "
                "off; raise `max_tokens` or lower `effort` under [calls] in --config, or use a "
                "model with a longer context"
            )
        if self.model not in self._shared.answered:
            self._shared.meter.stop(RunStopped(advice))
        stop_for(self.context, CallFailed(advice))


class Channel:
    """One conversation's calls. A reply is stored before it is used, and replayed if it is."""

    def __init__(self, client: ModelClient, key: str, cancelled: threading.Event) -> None:
        self.client, self.key, self.cancelled = client, key, cancelled
        self.turn = 0  # replies so far
        self.replayed = False  # whether the last came from the journal

    def stored_form(self) -> str | None:
        """The form that the next request has in the journal, if it is there.

        A choice that depends on the server's window must be replayed, since that may change.
        """
        entry = self.client.context.peek(turn_key(self.key, self.turn))
        return entry and str(json.loads(entry.reply).get("form", ""))

    def send(self, prompt: Prompt, form: str = "", *, short: bool = False) -> Reply | None:
        """None if the task is stopped. That happens too if even a `short` prompt is too long."""
        context, model = self.client.context, self.client.model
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
            reply = model.ask(prompt, caller_of(context, self.cancelled))
            if reply.finish == "too_long" and short:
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


def caller_of(context: Context, cancelled: threading.Event | None = None) -> Caller:
    """Tells `arcfast.models` which task is calling, and how long it can still wait."""
    budget = context.budget
    return Caller(
        context.task.id, lambda: 0 if cancelled and cancelled.is_set() else budget.remaining()
    )


def stop_for(context: Context, failure: ModelError) -> None:
    """Stops the task for the reason that a failed call gives."""
    if not (isinstance(failure, Abandoned) and context.budget.out_of_time()):
        reason = StopReason.COST if isinstance(failure, CapReached) else StopReason.SUSPENDED
        context.budget.stop(reason, str(failure))


def _take_turns(conversation: Conversation, channel: Channel, quota: int) -> int:
    """Takes up to `quota` turns, and gives the number of replies that it got."""
    budget, first = channel.client.context.budget, channel.turn
    while not conversation.done and channel.turn - first < quota and not channel.cancelled.is_set():
        before = channel.turn
        if not budget.out_of_time():
            conversation.advance(channel)
        if channel.turn == before:
            break
    return channel.turn - first
