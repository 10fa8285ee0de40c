"""What the solver needs from its surroundings: proposers, a judge, a journal and an executor."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from arcfast.optimize.problem import Request
from arcfast.solver.candidate import Candidate, Draft
from arcfast.tasks import Grid

if TYPE_CHECKING:
    from arcfast.solver.context import Context
    from arcfast.solver.llm.team import Team

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# Particle i specialises in ROLES[i % 6].
ROLES = ("geometric", "color", "pattern", "object", "abstractor", "hybrid")


class Proposer(Protocol):
    def hypothesize(self, count: int) -> list[str]:
        """Up to `count` competing rules in words; none from a proposer that has no words."""

    def propose(
        self, requests: Sequence[Request[Candidate]], hypotheses: Sequence[str] = ()
    ) -> list[list[Draft]]:
        """The drafts for each request, perhaps none. Fresh particle i takes hypothesis i mod n.

        When a limit cuts a step short, call `context.limits.halt` and return what there is.
        """


class Judge(Protocol):
    def transfer(self, candidates: Sequence[Candidate]) -> list[float]:
        """How well each carries over to the test inputs, from 0 to 1; 0 if unreadable."""

    def accepts(self, grids: Sequence[Grid]) -> bool:
        """Whether these outputs, one for each test input, look right; true if unreadable."""


class Models(Protocol):
    """A run's language and embedding models, shared by its tasks."""

    def proposer(self, context: "Context", *, stronger: bool = False) -> Proposer: ...

    def team(self, context: "Context") -> "Team": ...

    def judge(self, context: "Context") -> Judge: ...

    def embed(self, context: "Context", texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each text, from the model that `Settings.embedder` names."""


class Entry(NamedTuple):
    kind: str  # "reply", "embedding", "outcome" or "search"
    request: str
    reply: str


class Journal(Protocol):
    """One task's record of all that is not deterministic. Threads may call it at once."""

    def read(self, key: str) -> Entry | None: ...

    def write(self, key: str, entry: Entry) -> None:
        """Returns once the entry is safely stored."""

    def keep(self, candidates: Sequence[Candidate]) -> None:
        """Takes each step's new candidates. A replay gives the same ones under the same ids."""


class ReplayDiverged(Exception):
    """The journal holds another request under this key, as after an upgrade.

    Solve the task again with an empty journal, giving its stored programs as `start`.
    """


class Pending(Protocol[T_co]):
    def result(self) -> T_co: ...


class Executor(Protocol):
    """Runs CPU work somewhere. Jobs are module-level functions with picklable arguments."""

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Pending[T]: ...
