"""How a model call fails, from the mildest way to the gravest."""

from arcfast.errors import ArcfastError
from arcfast.models.exchange import Finish


class ModelError(ArcfastError):
    """`unbilled` says that the server certainly did no work that it charges for."""

    def __init__(self, message: str, *, unbilled: bool = False) -> None:
        super().__init__(message)
        self.unbilled = unbilled


class Transient(ModelError):
    """Another attempt may succeed, after `wait` seconds if the server asked for that."""

    def __init__(self, message: str, *, unbilled: bool = False, wait: float = 0) -> None:
        super().__init__(message, unbilled=unbilled)
        self.wait = wait


class Unreachable(Transient):
    """Nothing answers at the server's address."""

    def __init__(self, message: str) -> None:
        super().__init__(message, unbilled=True)


class Declined(ModelError):
    """The server will not take this prompt. Callers get it as a reply with no text."""

    def __init__(self, finish: Finish) -> None:
        super().__init__(f"the server declined a prompt ({finish})", unbilled=True)
        self.finish = finish


class Abandoned(ModelError):
    """The caller was interrupted or ran out of time."""


class CallFailed(ModelError):
    """This call cannot be made now. Its task is suspended, and the others go on."""


class CapReached(ModelError):
    """The call's worst case does not fit under the spend cap."""


class RunStopped(ModelError):
    """No call can succeed until the user acts: a bad key, no credit, no server, no such model."""
