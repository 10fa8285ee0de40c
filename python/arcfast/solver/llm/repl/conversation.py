"""One conversation in which a model works in an interpreter, submits an answer and audits it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from arcfast.models import Abilities, Message, Prompt, Reply, ToolCall, ToolResult
from arcfast.sandbox import png
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.llm import prompts
from arcfast.solver.llm.client import Channel
from arcfast.solver.llm.repl.attempts import AttemptLog
from arcfast.solver.llm.repl.cells import CellResult, Cells, code_of
from arcfast.solver.llm.replies.code import read_programs
from arcfast.solver.llm.replies.prose import LONGEST_NOTE, Cause, Unusable, without_thinking
from arcfast.solver.roles import Attempt, Repair
from arcfast.tasks import Grid

_CELLS_A_TURN = 8  # a small model can repeat one call until its reply is cut off
_PICTURES_A_CONTEXT = 60  # with the opening's, under the 100 that hosted servers take
_IDLE_TURNS = 3  # in a row with no cell, program or answer, after which it is given up
_RESTATEMENTS = 1  # of an unchanged fit, after which the answer is taken as final
_FEWEST_TURNS = 3  # between summaries, where the opening alone nearly fills the context
_LEAST_WORK = 8000  # tokens that a whole opening must leave, or else half of a small context
_NOTES = 8000  # characters of a summary, or of the latest cells where there is none
_SHORT_NOTES = 2000  # characters of those cells, where the opening had to be shortened
_REPLY_PART = 5  # a reply is expected to fill a fifth of the window at most


@dataclass(frozen=True)
class Assignment:
    """What a conversation is for."""

    opening: Callable[[bool], Prompt]  # takes whether to be as short as can be
    origin: str
    parents: tuple[Candidate, ...] = ()  # the first is defined in the interpreter
    final: bool = False  # whether its answer is the task's, and so is repaired and audited
    repair: Repair | None = None


class ReplConversation:
    """Each turn sends a prompt, runs the reply's cells, and decides what to say next.

    When the model's context fills, a new one begins with the opening and a summary.
    """

    def __init__(self, context: Context, abilities: Abilities, assignment: Assignment) -> None:
        self.done = False
        self.attempts = AttemptLog(context)
        self.explanation = ""  # its latest words
        self._context, self._abilities, self._assignment = context, abilities, assignment
        self._settings = context.settings.repl
        self._cells = Cells(context, "".join(p.source for p in assignment.parents[:1]))
        self._last: tuple[Prompt, Reply] | None = None  # None where a context begins
        self._message = Message()  # what is to be said next
        self._summary = ""
        self._codes: list[str] = []  # of its cells since the summary
        self._short = self._audited = False
        self._idle = self._corrections = self._pictures = 0

    def advance(self, channel: Channel) -> None:
        prompt, form = self._next_prompt(channel)
        if (reply := channel.send(prompt, form, short=form == "short")) is None:
            return
        if reply.finish == "too_long":
            channel.client.record_reply(channel, "too_long", for_program=False)
            self._short |= not prompt.turns
            self._last = None
        elif (results := self._run_calls(channel, reply)) is None:
            return
        elif form == "summary":
            channel.client.record_reply(channel, None, for_program=False)
            if not reply.calls and (summary := without_thinking(reply).strip()):
                self._summary, self._codes = summary[-_NOTES:], []
            self._last = None
        else:
            self._last = prompt, reply
            self._message = self._respond(channel, reply)._replace(results=results)
        self.done |= channel.turn >= self._settings.turns
        if self.done:
            self.close()

    def close(self) -> None:
        self._cells.close()

    def _next_prompt(self, channel: Channel) -> tuple[Prompt, str]:
        """With its form: "short" or "summary" where the context demands that, and otherwise ""."""
        form, room = channel.stored_form(), self._room()
        last = channel.turn == self._settings.turns - 1 and channel.turn > 0
        text = self._message.text + (self._render("last_turn") if last else "")
        if self._last is None:
            self._pictures = 0
            if form is None:
                self._short |= self._assignment.opening(False).tokens > max(
                    room / 2, room - _LEAST_WORK
                )
            else:
                self._short = form == "short"
            opening = self._assignment.opening(self._short)
            if self._summary or self._codes or text:
                notes = self._render("notes", summary=self._summary, cells=self._latest_cells())
                opening = replace(opening, question=f"{opening.question}\n{notes}{text}")
            return opening, "short" * self._short
        earlier, reply = self._last
        prompt = earlier.then(reply, self._message._replace(text=text))
        full = prompt.tokens > room and len(prompt.turns) >= _FEWEST_TURNS and not last
        if form == "summary" or (form is None and full):
            # What was to be said is said when the next context begins.
            request = Message(self._render("summarise"), results=self._message.results)
            return earlier.then(reply, request), "summary"
        return prompt, ""

    def _room(self) -> int:
        """Tokens that a prompt may fill, with space left for one more turn and then a summary."""
        window, most = self._abilities.window, self._settings.context
        if window is None:
            return most
        return min(most, window - 2 * min(self._abilities.max_tokens, window // _REPLY_PART))

    def _latest_cells(self) -> list[str]:
        latest: list[str] = []
        for code in reversed(self._codes):
            if sum(map(len, latest)) + len(code) <= (_SHORT_NOTES if self._short else _NOTES):
                latest.insert(0, code)
        return latest

    def _run_calls(self, channel: Channel, reply: Reply) -> tuple[ToolResult, ...] | None:
        """None if the task is stopped first."""
        results = []
        for number, call in enumerate(reply.calls):
            if (result := self._run_call(channel, number, call)) is None:
                return None
            for attempt, submitted in result.submissions:
                self.attempts.submit(attempt, submitted, self._draft("", channel))
            output = result.output or "(It printed nothing.)"
            results.append(ToolResult(call, output, self._draw(list(result.pictures))))
        return tuple(results)

    def _run_call(self, channel: Channel, number: int, call: ToolCall) -> CellResult | None:
        if (code := code_of(call)) is None:
            return self._cells.refuse(channel, number, call, self._render("no_tool").strip())
        if number >= _CELLS_A_TURN:
            why = f"Not run: a reply may have {_CELLS_A_TURN} calls at most."
            return self._cells.refuse(channel, number, call, why)
        self._codes.append(code)
        return self._cells.run(channel, number, code)

    def _respond(self, channel: Channel, reply: Reply) -> Message:
        """What to say beside the cells' output. Sets `done` where there is nothing more to say."""
        self.explanation = without_thinking(reply).strip()[-LONGEST_NOTE:] or self.explanation
        written, cause = self._read(channel, reply)
        channel.client.record_reply(
            channel, cause, for_program=bool(cause or written or reply.calls)
        )
        self._idle = self._idle + 1 if cause else 0
        if cause:
            self.done = cause == "refused" or self._idle >= _IDLE_TURNS
            told = reply.calls and reply.finish != "cut_off"  # by the results of its calls
            nudge = self._render("nudge", cause="cut_off" if reply.calls else cause)
            return Message("" if told else nudge)
        first = self.attempts.first
        if reply.calls:  # a model that submits a miss and goes on working is left to it
            # Some models answer every message by submitting once more.
            self.done = self.attempts.restated > _RESTATEMENTS and not self._audit_due
            return self._audit(first) if first and first.fits and self._audit_due else Message()
        repair = self._assignment.repair
        if repair and first and first.author and (repaired := repair(first.author)):
            self.attempts.offer(repaired)
            first = self.attempts.first
        missed = written and not written.complete and first and not first.fits
        if missed and self._assignment.final and self._corrections < self._settings.repairs:
            self._corrections += 1
            return Message(self._render("repair", candidate=written))
        if first and self._audit_due:
            return self._audit(first)
        self.done = True
        return Message()

    def _read(self, channel: Channel, reply: Reply) -> tuple[Candidate | None, Cause | None]:
        """Any program in the text of a reply without calls, and why the reply is of no use."""
        if reply.calls:
            return None, None if any(map(code_of, reply.calls)) else "unreadable"
        try:
            [(source, explanation, change)] = read_programs(reply, 1)
        except Unusable as unusable:
            if reply.finish != "complete":
                return None, reply.finish
            return None, None if self.attempts.first else unusable.cause
        draft = replace(self._draft(source, channel), explanation=explanation, change=change)
        return self.attempts.offer(draft), None

    @property
    def _audit_due(self) -> bool:
        return self._assignment.final and self._settings.audit and not self._audited

    def _audit(self, first: Attempt) -> Message:
        """Asks the model to check its answer, and shows it any repair that it has not seen."""
        self._audited = True
        shown = prompts.drawn_predictions(self._context.task, first.grids, self._abilities.tools)
        author = first.author
        repaired = author if author and author.origin != self._assignment.origin else None
        text = self._render("audit", attempt=first, shown=shown, repaired=repaired)
        return Message(text, self._draw(list(shown.values())))

    def _draw(self, grids: list[Grid]) -> tuple[bytes, ...]:
        """Pictures of as many of the grids as the model and its context still take."""
        grids = grids[: _PICTURES_A_CONTEXT - self._pictures] if self._abilities.pictures else []
        self._pictures += len(grids)
        return tuple(map(png, grids))

    def _draft(self, source: str, channel: Channel) -> Draft:
        parents = tuple(dict.fromkeys(parent.id for parent in self._assignment.parents))
        return Draft(source, self._assignment.origin, parents, exchange=channel.key)

    def _render(self, name: str, **values: object) -> str:
        task, tools = self._context.task, self._abilities.tools
        return prompts.question(f"repl/{name}", {"task": task, **values}, tools=tools)
