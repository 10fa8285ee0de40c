"""The interfaces through which a strategy gets programs and opinions.

`native/` implements a proposer without a model, and `llm/` implements them all with one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.context import Context
from arcfast.solver.settings import ProposerKind
from arcfast.tasks import Grid

# Makes a better program of a near miss without a model, if it can.
Repair = Callable[[Candidate], Draft | None]

_SPECIALITIES = ("geometric", "color", "pattern", "object", "abstractor", "hybrid")


def speciality_of(particle: int | None) -> str | None:
    """The kind of rule that a particle of the swarm looks for first."""
    return None if particle is None else _SPECIALITIES[particle % len(_SPECIALITIES)]


class Proposer(Protocol):
    """Makes programs, and has them scored."""

    @property
    def spent(self) -> bool:
        """Whether it will propose no more, as when the budget is stopped. Every loop ends then."""

    def can_use(self, candidate: Candidate) -> bool:
        """Whether it would build on this parent, rather than start afresh."""

    def hypothesize(self, count: int) -> list[str]:
        """Up to `count` competing rules in words; none from a proposer that has no words."""

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Candidate]]:
        """Scored programs for each request, perhaps none. Particle i takes hypothesis i mod n."""


class Judge(Protocol):
    """Rates outputs for the test inputs, which the examples cannot check."""

    def transfer(self, candidates: Sequence[Candidate]) -> list[float]:
        """How well each carries over to the test inputs, from 0 to 1; 0 if unreadable."""

    def accepts(self, grids: Sequence[Grid]) -> bool:
        """Whether these outputs, one for each test input, look right; true if unreadable."""


class Verdict(NamedTuple):
    word: str
    reasons: str


class Agents(Protocol):
    """The five agents. Each method is one call; the `agents` strategy decides who speaks next."""

    def hypothesize(self, dropped: Sequence[str], criticism: str) -> list[str]: ...

    def code(
        self,
        rule: str,
        earlier: Sequence[Candidate],
        advice: str,
        requests_made: int,
        *,
        repeated: bool,
    ) -> Draft | None:
        """`requests_made` counts the earlier calls for this rule."""

    def criticize(self, rule: str, candidate: Candidate) -> Verdict:
        """`repair` or `rethink`."""

    def decompose(self, rule: str, best: Candidate) -> str:
        """The rule as a few steps."""

    def verify(self, candidate: Candidate) -> Verdict | None:
        """`accept` or `reject`; None if unreadable."""


class Attempt(NamedTuple):
    """A conversation's answer to the test inputs."""

    grids: Sequence[Grid | None]
    author: Candidate | None  # None if no program that stands alone gives them

    @property
    def fits(self) -> bool:
        return self.author is not None and self.author.fits


class ReplRunner(Protocol):
    """Independent conversations with a model that has an interpreter."""

    @property
    def has_tools(self) -> bool:
        """Without them, the model writes programs and is told what they do."""

    def converse(
        self,
        requests: Sequence[Request[Candidate]],
        repair: Repair | None = None,
    ) -> list[list[Attempt]]:
        """Runs one for each request, at once. Each gives up to two attempts, the likelier first.

        `repair` is given a program that the model has left wrong, before the next call.
        """


class Models(Protocol):
    """A run's language and embedding models, shared by its tasks."""

    def proposer(
        self, context: Context, how: ProposerKind = "prompt", *, stronger: bool = False
    ) -> Proposer: ...

    def repl(self, context: Context, *, stronger: bool = False) -> ReplRunner: ...

    def agents(self, context: Context) -> Agents: ...

    def judge(self, context: Context) -> Judge: ...

    def embed(self, context: Context, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """A row for each text, from `Settings.embedder`; None if that stopped the budget."""


class Roles(NamedTuple):
    """What a strategy may call on; empty without a model. One that runs another may change it."""

    models: Models | None = None
    judge: Judge | None = None
    proposer: Proposer | None = None  # in place of the one that the settings name
