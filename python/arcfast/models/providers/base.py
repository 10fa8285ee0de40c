"""What every provider does alike."""

from abc import ABC, abstractmethod

from arcfast.models import features
from arcfast.models.errors import Malformed, RunStopped, ServerError, Transient
from arcfast.models.exchange import Exchange
from arcfast.models.features import Feature
from arcfast.models.messages import Abilities, Prompt
from arcfast.models.settings import ModelSettings
from arcfast.models.transport import remedies, server_errors

PROBE_SECONDS = 30  # for requests that generate nothing
CONNECT_SECONDS = 20  # the HTTP clients' only timeout, since the watchdog times silence

# These list every name that they serve. Others may take aliases, or any name at all.
_EXACT_HOSTS = ("api.anthropic.com", "api.openai.com")


class Provider(ABC):
    """One model on one server. It makes single requests: no retries and no accounts."""

    pays_to_cache = False  # whether writing to the cache costs more than reading the prompt
    stops_at_window = False  # whether it ends a reply there, rather than refusing a high limit

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.max_tokens = settings.max_tokens or settings.usual_max_tokens
        self.window = settings.window
        self.unsupported: set[Feature] = set()
        self.warning: str | None = None  # why calls will probably fail, though they may be tried
        self._wrong_api = False  # whether a look at its models found another kind of server

    @abstractmethod
    async def open(self) -> None:
        """Learns, at no cost, whatever it can of the server, the key and the model."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _request(self, exchange: Exchange) -> None:
        """Sends the request, and reads the answer into the exchange."""

    @property
    def abilities(self) -> Abilities:
        tools, pictures = (f not in self.unsupported for f in (features.TOOLS, features.PICTURES))
        return Abilities(self.max_tokens, self.window, tools, pictures)

    def limit(self, *, window: object = None, max_tokens: object = None) -> None:
        """Takes a server's word for its limits, where that is a number."""
        if isinstance(window, int) and window > 0:
            self.window = min(window, self.window or window)
        if isinstance(max_tokens, int) and max_tokens > 0:
            self.max_tokens = min(max_tokens, self.max_tokens)

    def reply_limit(self, prompt: Prompt) -> int:
        """The `max_tokens` to ask for."""
        if self.window is None or self.stops_at_window:
            return self.max_tokens
        return min(self.max_tokens, prompt.room_in(self.window))

    async def send(self, exchange: Exchange) -> None:
        """Sets the exchange's `finish`, or raises a ModelError."""
        try:
            await self._request(exchange)
            if exchange.finish is None and exchange.overran:
                exchange.finish, exchange.usage = "cut_off", None
            if exchange.finish is None:
                raise Malformed("the reply broke off")
        except ServerError as error:
            exchange.failed_midway, exchange.finish = error.status < 300, None
            failure = server_errors.classify(self.settings, error, exchange)
            if exchange.failed_midway and isinstance(failure, Transient):
                self._stop_if_wrong_api(exchange)
            raise failure from None
        except Malformed:
            self._stop_if_wrong_api(exchange)
            raise
        self._wrong_api = False

    def _stop_if_wrong_api(self, exchange: Exchange) -> None:
        """Nonsense with status 200 is transient, unless the server has never said anything else."""
        if self._wrong_api and self.warning and not exchange.used_tokens:
            raise RunStopped(self.warning, unbilled=True) from None

    def _note_support(self, feature: Feature, supported: object) -> None:
        if feature is features.PICTURES and self.settings.pictures is not None:
            supported = self.settings.pictures
        if not supported:
            self.unsupported.add(feature)

    def _note_unknown_model(self, reason: str) -> None:
        self.warning = f"{reason}; check --model and --base-url"
        if self.settings.host in _EXACT_HOSTS:
            raise RunStopped(self.warning)

    def _note_wrong_api(self, evidence: str) -> None:
        self._wrong_api, self.warning = True, remedies.wrong_address(self.settings, evidence)
