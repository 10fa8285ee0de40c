"""Conversations in an interpreter: for a whole task, or as the proposer of a search loop."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import cache, cached_property, partial

from arcfast.models import Abilities, ModelError, Prompt
from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.llm import prompts
from arcfast.solver.llm.client import Host, caller_of, stop_for
from arcfast.solver.llm.proposer import ModelProposer, values_for
from arcfast.solver.llm.questions import Asker
from arcfast.solver.llm.repl.cells import PYTHON
from arcfast.solver.llm.repl.conversation import Brief, ReplConversation
from arcfast.solver.protocols import Entry
from arcfast.solver.roles import Attempt

Mend = Callable[[Candidate], Draft | None]


class ModelPanel:
    def __init__(self, host: Host) -> None:
        self._host, self._context = host, host.context
        self._twins = prompts.Twins()  # for the whole task, so that later conversations differ too
        self._shared = cache(self._word_shared)

    @property
    def has_tools(self) -> bool:
        return self._abilities.tools

    def convene(
        self, requests: Sequence[Request[Candidate]], mend: Mend | None = None
    ) -> list[list[Attempt]]:
        briefs = [
            Brief(self._opening(request, ()), "repl", request.parents, final=True, mend=mend)
            for request in requests
        ]
        return [attempts for _, attempts in self._hold(briefs)]

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str]
    ) -> list[list[Candidate]]:
        """For each request, the conversation's attempts and then its latest other programs."""
        briefs = [
            # A blend lists the swarm's best last, and that is the program which it shows first.
            Brief(self._opening(r, hypotheses), r.aim, r.parents[:: -1 if r.aim == "blend" else 1])
            for r in requests
        ]
        broods = []
        for request, (programs, attempts) in zip(requests, self._hold(briefs), strict=True):
            authors = [attempt.author for attempt in attempts if attempt.author]
            broods.append(list(dict.fromkeys([*authors, *programs[::-1]]))[: request.count])
        return broods

    def _hold(self, briefs: Sequence[Brief]) -> list[tuple[list[Candidate], list[Attempt]]]:
        with ExitStack() as stack:
            conversations = [
                stack.enter_context(
                    closing(ReplConversation(self._context, self._abilities, brief))
                )
                for brief in briefs
            ]
            self._host.hold(conversations)
        return [one.answers.register(one.explanation) for one in conversations]

    def _opening(
        self, request: Request[Candidate], hypotheses: Sequence[str]
    ) -> Callable[[bool], Prompt]:
        values = values_for(self._context.task, request, hypotheses)
        twin = self._twins.number(prompts.question(request.aim, values))
        return partial(self._word, request.aim, values, twin)

    def _word(self, template: str, values: Mapping[str, object], twin: int, brief: bool) -> Prompt:
        shared, pictures = self._shared(brief)
        question = prompts.question(template, values, brief, twin=twin, tools=self.has_tools)
        temperature = self._context.settings.repl.temperature
        return Prompt(shared, question, temperature, pictures, (PYTHON,) * self.has_tools)

    def _word_shared(self, brief: bool) -> tuple[str, tuple[bytes, ...]]:
        task, settings, tools = self._context.task, self._context.settings, self.has_tools
        pictures = self._abilities.pictures and not brief
        text = prompts.shared(task, settings, brief, tools=tools, pictures=pictures)
        return text, prompts.pictures_of(task, tools) if pictures else ()

    @cached_property
    def _abilities(self) -> Abilities:
        """Those that the prompts' words depend on are journalled, since a server can change."""
        context, model = self._context, self._host.model
        try:
            abilities = model.abilities(caller_of(context))
        except ModelError as failure:
            stop_for(context, failure)
            return Abilities(max_tokens=0)
        key = f"abilities/{model.settings.model}"
        if not (stored := context.recall(key, "")):
            stored = json.dumps({"tools": abilities.tools, "pictures": abilities.pictures})
            context.remember(key, Entry("abilities", "", stored))
        return abilities._replace(**json.loads(stored))


class ReplProposer(ModelProposer):
    """Each request gets a conversation of its own, with its parent defined in the interpreter."""

    def __init__(self, host: Host, reasoner: Asker) -> None:
        super().__init__(Asker(host), reasoner)
        self._panel = ModelPanel(host)

    def _answer(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str]
    ) -> list[list[Candidate]]:
        return self._panel.propose(requests, hypotheses)
