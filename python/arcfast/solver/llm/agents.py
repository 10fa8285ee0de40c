"""A language model as each of the five agents."""

from collections.abc import Sequence
from functools import partial

from arcfast.models import Reply
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.llm.proposer import drafts_of, hypothesize
from arcfast.solver.llm.questions import Asker, Question
from arcfast.solver.llm.replies.code import read_programs
from arcfast.solver.llm.replies.prose import Unusable, read_note, read_verdict
from arcfast.solver.roles import Verdict


class ModelAgents:
    def __init__(self, coder: Asker, reasoner: Asker) -> None:
        self._coder, self._reasoner = coder, reasoner
        self._task, self._settings = coder.context.task, coder.context.settings

    def hypothesize(self, dropped: Sequence[str], criticism: str) -> list[str]:
        return hypothesize(self._reasoner, self._settings.agents.hypotheses, dropped, criticism)

    def code(
        self,
        rule: str,
        earlier: Sequence[Candidate],
        advice: str,
        requests_made: int,
        *,
        repeated: bool,
    ) -> Draft | None:
        settings = self._settings.agents
        earlier = earlier[-settings.failures :]
        values = {"rule": rule, "earlier": earlier, "advice": advice, "repeated": repeated}
        warmed = settings.coder_temperature + settings.coder_warming * requests_made
        answer = self._coder.ask_one(
            Question(
                "code",
                {"task": self._task, **values},
                partial(read_programs, count=1),
                min(settings.coder_hottest, warmed),
                for_program=True,
            )
        )
        return next(iter(drafts_of(answer, "coder", earlier[-1:])), None)

    def criticize(self, rule: str, candidate: Candidate) -> Verdict:
        values = {"task": self._task, "rule": rule, "candidate": candidate}
        temperature = self._settings.agents.critic_temperature
        answer = self._reasoner.ask_one(Question("criticize", values, _read_criticism, temperature))
        return answer.value if answer else Verdict("repair", "")

    def decompose(self, rule: str, best: Candidate) -> str:
        values = {"task": self._task, "rule": rule, "candidate": best}
        temperature = self._settings.agents.decomposer_temperature
        answer = self._reasoner.ask_one(Question("decompose", values, read_note, temperature))
        return answer.value if answer else rule

    def verify(self, candidate: Candidate) -> Verdict | None:
        read = partial(read_verdict, words=("accept", "reject"))
        temperature = self._settings.prompts.judge_temperature
        question = Question(
            "verify", {"task": self._task, "candidate": candidate}, read, temperature
        )
        answer = self._reasoner.ask_one(question)
        return answer.value if answer else None


def _read_criticism(reply: Reply) -> Verdict:
    """Without a verdict, the words are still advice for a repair."""
    try:
        return read_verdict(reply, ("repair", "rethink"))
    except Unusable:
        return Verdict("repair", read_note(reply))
