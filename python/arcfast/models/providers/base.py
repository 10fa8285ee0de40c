"""What every provider does alike."""

from abc import ABC, abstractmethod

from arcfast.models import faults, features
from arcfast.models.attempt import Attempt
from arcfast.models.errors import Garbled, RunStopped, ServerError, Transient
from arcfast.models.exchange import Abilities, Prompt
from arcfast.models.features import Feature
from arcfast.models.settings import ModelSettings

# These list every name that they serve. Others may take aliases, or any name at all.
_EXACT_HOSTS = ("api.anthropic.com", "api.openai.com")


class Provider(ABC):
    """One model on one server. It makes single attempts: no retries and no accounts."""

    pays_to_cache = False  # whether writing to the cache costs more than reading the prompt
    stops_at_window = False  # whether it ends a reply there, rather than refusing a high limit

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.max_tokens = settings.max_tokens or settings.usual_max_tokens
        self.window = settings.window
        self.lacking: set[Feature] = set()
        self.doubt: str | None = None  # why calls will probably fail, though they may be tried
        self._foreign = False  # whether a look at its models found another kind of server

    @abstractmethod
    async def open(self) -> None:
        """Learns, at no cost, whatever it can of the server, the key and the model."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _exchange(self, attempt: Attempt) -> None:
        """Sends the request, and reads the answer into the attempt."""

    @property
    def abilities(self) -> Abilities:
        tools, pictures = (f not in self.lacking for f in (features.TOOLS, features.PICTURES))
        return Abilities(self.max_tokens, self.window, tools, pictures)

    def limit(self, *, window: object = None, max_tokens: object = None) -> None:
        """Takes a server's word for its limits, where that is a number."""
        if isinstance(window, int) and window > 0:
            self.window = min(window, self.window or window)
        if isinstance(max_tokens, int) and max_tokens > 0:
            self.max_tokens = min(max_tokens, self.max_tokens)

    def room(self, prompt: Prompt) -> int:
        """Tokens to ask for. The estimate may be high, so near the end the server decides."""
        if self.window is None or self.stops_at_window:
            return self.max_tokens
        return min(self.max_tokens, max(self.window - prompt.tokens, self.window // 4, 1))

    async def send(self, attempt: Attempt) -> None:
        """Sets the attempt's `finish`, or raises a ModelError."""
        try:
            await self._exchange(attempt)
            if attempt.finish is None and attempt.overran:
                attempt.finish, attempt.usage = "cut_off", None
            if attempt.finish is None:
                raise Garbled("the reply broke off")
        except ServerError as error:
            attempt.given_up, attempt.finish = error.status < 300, None
            failure = faults.interpret(self.settings, error, attempt)
            if attempt.given_up and isinstance(failure, Transient):
                self._stop_if_foreign(attempt)
            raise failure from None
        except Garbled:
            self._stop_if_foreign(attempt)
            raise
        self._foreign = False

    def _stop_if_foreign(self, attempt: Attempt) -> None:
        """Nonsense with status 200 passes, unless the server has never said anything else."""
        if self._foreign and self.doubt and not attempt.used_tokens:
            raise RunStopped(self.doubt, unbilled=True) from None

    def _has(self, feature: Feature, supported: object) -> None:
        if feature is features.PICTURES and self.settings.pictures is not None:
            supported = self.settings.pictures
        if not supported:
            self.lacking.add(feature)

    def _distrust(self, reason: str) -> None:
        self.doubt = f"{reason}; check --model and --base-url"
        if self.settings.host in _EXACT_HOSTS:
            raise RunStopped(self.doubt)

    def _is_foreign(self, evidence: str) -> None:
        self._foreign, self.doubt = True, faults.wrong_address(self.settings, evidence)
