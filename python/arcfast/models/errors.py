"""How a model call fails, from the mildest way to the gravest."""

from collections.abc import Mapping

from arcfast.errors import ArcfastError
from arcfast.models.features import Feature
from arcfast.models.messages import Finish


class ServerError(Exception):
    """An error as the server gave it, before `server_errors` has decided what it means."""

    def __init__(self, status: int, body: object, headers: Mapping[str, str] | None = None) -> None:
        """The status is 200 for one inside an answer that began well."""
        super().__init__(status, body)
        self.status, self.body, self.headers = status, body, headers or {}


class ModelError(ArcfastError):
    """`unbilled` says that the server certainly did no work that it charges for."""

    def __init__(self, message: str, *, unbilled: bool = False) -> None:
        super().__init__(message)
        self.unbilled = unbilled


class Transient(ModelError):
    """A retry may succeed, after `wait` seconds if the server asked for that."""

    def __init__(self, message: str, *, unbilled: bool = False, wait: float = 0) -> None:
        super().__init__(message, unbilled=unbilled)
        self.wait = wait


class Unreachable(Transient):
    """Nothing answers at the server's address."""

    def __init__(self, message: str) -> None:
        super().__init__(message, unbilled=True)


class ServerFull(Transient):
    """The calls in flight do not fit in the server together."""


class Malformed(Transient):
    """What came is not in the protocol."""


class Unsupported(ModelError):
    """The server rejects a feature, and the request can do without it."""

    def __init__(self, feature: Feature) -> None:
        super().__init__(f"the server rejects {feature.name}", unbilled=True)
        self.feature = feature


class TooManyTokens(ModelError):
    """A retry should ask for `max_tokens`. The server may have named one of its limits."""

    def __init__(
        self, max_tokens: int, *, window: int | None = None, longest: int | None = None
    ) -> None:
        super().__init__("the server takes no reply of that length", unbilled=True)
        self.max_tokens, self.window, self.longest = max_tokens, window, longest


class Declined(ModelError):
    """The server will not answer this prompt. Callers get it as a reply with no text."""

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
