"""What the solver needs from its surroundings: a journal, and somewhere to do CPU work."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol, TypeVar

from arcfast.solver.candidate import Candidate

T = TypeVar("T")


class Entry(NamedTuple):
    kind: str  # "reply", "cell", "embedding", "outcome", "search" or "abilities"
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


class Executor(Protocol):
    """Runs CPU work somewhere. Jobs are module-level functions with picklable arguments."""

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]: ...
