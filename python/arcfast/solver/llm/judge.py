"""A language model judges what the examples cannot: the outputs for the test inputs."""

from collections.abc import Sequence
from functools import partial

from arcfast.solver.candidate import Candidate
from arcfast.solver.llm.questions import Asker, Question
from arcfast.solver.llm.replies.prose import read_transfer, read_verdict
from arcfast.tasks import Grid


class ModelJudge:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    def transfer(self, candidates: Sequence[Candidate]) -> list[float]:
        """One that fails on a test input gets 0 without a call."""
        settings = self._asker.context.settings.prompts
        questions = {
            candidate: Question(
                "transfer",
                {"task": self._asker.context.task, "candidate": candidate},
                read_transfer,
                settings.judge_temperature,
                settings.retries,
            )
            for candidate in candidates
            if candidate.complete
        }
        answers = dict(zip(questions, self._asker.ask(list(questions.values())), strict=True))
        return [answer.value if (answer := answers.get(c)) else 0.0 for c in candidates]

    def accepts(self, grids: Sequence[Grid]) -> bool:
        """Whether these outputs, one for each test input, look right; true if unreadable."""
        read = partial(read_verdict, words=("accept", "reject"))
        temperature = self._asker.context.settings.prompts.judge_temperature
        values = {"task": self._asker.context.task, "grids": grids}
        answer = self._asker.ask_one(Question("accept", values, read, temperature))
        return answer is None or answer.value.word == "accept"
