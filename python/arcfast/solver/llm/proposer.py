"""A language model as the proposer of any strategy."""

from collections.abc import Sequence
from functools import partial

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.llm.questions import Asker, Parsed, Question
from arcfast.solver.llm.replies.code import ParsedProgram, read_programs
from arcfast.solver.llm.replies.prose import read_hypotheses
from arcfast.solver.llm.rewriting import RequestRewriter
from arcfast.solver.roles import speciality_of
from arcfast.tasks import Puzzle


class ModelProposer:
    """Asks for each request's programs with a single prompt."""

    def __init__(self, coder: Asker, reasoner: Asker) -> None:
        self._coder, self._reasoner = coder, reasoner
        self._rewriter = RequestRewriter(coder.context.task)

    @property
    def spent(self) -> bool:
        return self._coder.context.budget.stopped is not None

    def can_use(self, candidate: Candidate) -> bool:
        return self._rewriter.can_use(candidate)

    def hypothesize(self, count: int) -> list[str]:
        return hypothesize(self._reasoner, count)

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Candidate]]:
        return self._answer(self._rewriter.rewrite(list(requests)), hypotheses)

    def _answer(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str]
    ) -> list[list[Candidate]]:
        answers = self._coder.ask([self._question(request, hypotheses) for request in requests])
        pairs = zip(requests, answers, strict=True)
        drafts = [drafts_of(answer, request.aim, request.parents) for request, answer in pairs]
        return self._coder.context.evaluate_groups(drafts)

    def _question(
        self, request: Request[Candidate], hypotheses: Sequence[str]
    ) -> Question[list[ParsedProgram]]:
        """Each aim has the template of its name."""
        context = self._coder.context
        settings = context.settings.prompts
        return Question(
            request.aim,
            values_for(context.task, request, hypotheses),
            partial(read_programs, count=request.count),
            settings.temperature,
            retries=settings.retries if request.aim in ("mutate", "cross") else 0,
            for_program=True,
        )


def values_for(
    task: Puzzle, request: Request[Candidate], hypotheses: Sequence[str] = ()
) -> dict[str, object]:
    """What a request's template is filled with."""
    particle = request.particle
    return {
        "task": task,
        "request": request,
        "cases": request.cases or range(len(task.examples)),
        "speciality": speciality_of(particle),
        "hypothesis": hypotheses[(particle or 0) % len(hypotheses)] if hypotheses else None,
    }


def hypothesize(
    asker: Asker, count: int, dropped: Sequence[str] = (), criticism: str = ""
) -> list[str]:
    settings = asker.context.settings.prompts
    answer = asker.ask_one(
        Question(
            "hypothesize",
            {"count": count, "dropped": dropped, "criticism": criticism},
            partial(read_hypotheses, count=count, shortest=settings.shortest_hypothesis),
            settings.hypothesis_temperature,
        )
    )
    return answer.value if answer else []


def drafts_of(
    answer: Parsed[list[ParsedProgram]] | None, origin: str, parents: Sequence[Candidate]
) -> list[Draft]:
    if answer is None:
        return []
    ids = tuple(dict.fromkeys(parent.id for parent in parents))
    return [
        Draft(source, origin, ids, explanation, change, answer.key)
        for source, explanation, change in answer.value
    ]
