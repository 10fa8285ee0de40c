"""Conversations in an interpreter: for a whole task, or as the proposer of a search loop."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import cache, cached_property, partial

from arcfast.models import Abilities, ModelError, Prompt
from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate
from arcfast.solver.llm import prompts
from arcfast.solver.llm.client import ModelClient, caller_of, stop_for
from arcfast.solver.llm.proposer import ModelProposer, values_for
from arcfast.solver.llm.questions import Asker
from arcfast.solver.llm.repl.cells import PYTHON
from arcfast.solver.llm.repl.conversation import Assignment, ReplConversation
from arcfast.solver.protocols import Entry
from arcfast.solver.roles import Attempt, Repair


class ModelReplRunner:
    """Starts one task's conversations with one model, and collects their programs."""

    def __init__(self, client: ModelClient) -> None:
        self._client, self._context = client, client.context
        # Counted over the whole task, so that later conversations differ too.
        self._duplicates = prompts.Duplicates()
        self._shared = cache(self._shared_part)

    @property
    def has_tools(self) -> bool:
        return self._abilities.tools

    def converse(
        self, requests: Sequence[Request[Candidate]], repair: Repair | None = None
    ) -> list[list[Attempt]]:
        assignments = [
            Assignment(
                self._opening(request, ()), "repl", request.parents, final=True, repair=repair
            )
            for request in requests
        ]
        return [attempts for _, attempts in self._run(assignments)]

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str]
    ) -> list[list[Candidate]]:
        """For each request, the conversation's attempts and then its latest other programs."""
        assignments = [
            # A blend lists the swarm's best last, and that is the program which it shows first.
            Assignment(
                self._opening(r, hypotheses), r.aim, r.parents[:: -1 if r.aim == "blend" else 1]
            )
            for r in requests
        ]
        groups = []
        for request, (programs, attempts) in zip(requests, self._run(assignments), strict=True):
            authors = [attempt.author for attempt in attempts if attempt.author]
            groups.append(list(dict.fromkeys([*authors, *programs[::-1]]))[: request.count])
        return groups

    def _run(
        self, assignments: Sequence[Assignment]
    ) -> list[tuple[list[Candidate], list[Attempt]]]:
        with ExitStack() as stack:
            conversations = [
                stack.enter_context(
                    closing(ReplConversation(self._context, self._abilities, assignment))
                )
                for assignment in assignments
            ]
            self._client.run(conversations)
        return [one.attempts.register(one.explanation) for one in conversations]

    def _opening(
        self, request: Request[Candidate], hypotheses: Sequence[str]
    ) -> Callable[[bool], Prompt]:
        values = values_for(self._context.task, request, hypotheses)
        duplicate = self._duplicates.number(prompts.question(request.aim, values))
        return partial(self._opening_prompt, request.aim, values, duplicate)

    def _opening_prompt(
        self, template: str, values: Mapping[str, object], duplicate: int, short: bool
    ) -> Prompt:
        shared, pictures = self._shared(short)
        question = prompts.question(
            template, values, short, duplicate=duplicate, tools=self.has_tools
        )
        temperature = self._context.settings.repl.temperature
        return Prompt(shared, question, temperature, pictures, (PYTHON,) * self.has_tools)

    def _shared_part(self, short: bool) -> tuple[str, tuple[bytes, ...]]:
        task, settings, tools = self._context.task, self._context.settings, self.has_tools
        pictures = self._abilities.pictures and not short
        text = prompts.shared(task, settings, short, tools=tools, pictures=pictures)
        return text, prompts.pictures_of(task, tools) if pictures else ()

    @cached_property
    def _abilities(self) -> Abilities:
        """Those that the prompts' words depend on are journalled, since a server can change."""
        context, model = self._context, self._client.model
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

    def __init__(self, client: ModelClient, reasoner: Asker) -> None:
        super().__init__(Asker(client), reasoner)
        self._repl = ModelReplRunner(client)

    def _answer(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str]
    ) -> list[list[Candidate]]:
        return self._repl.propose(requests, hypotheses)
