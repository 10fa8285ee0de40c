"""A language model as its callers see it: metered, retried and limited in concurrency."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from arcfast.errors import InputError
from arcfast.models.account import Account
from arcfast.models.attempt import Attempt
from arcfast.models.errors import Declined, Lacking, Oversized, Transient
from arcfast.models.exchange import Abilities, Caller, Prompt, Reply
from arcfast.models.meter import POLL_SECONDS, SpendMeter
from arcfast.models.patience import Patience, complete
from arcfast.models.providers import PROBE_SECONDS, Provider, provider_for
from arcfast.models.settings import ModelSettings
from arcfast.models.slots import Slots
from arcfast.timing import span

_CACHING_SECONDS = 15  # the longest wait for another call to fill the cache


class Model:
    """Threads may share it. Nothing touches the network before `connect` or `ask`."""

    def __init__(self, settings: ModelSettings, meter: SpendMeter, prompt_tokens: int = 0) -> None:
        """`prompt_tokens` is the longest prompt to expect; it sizes Ollama's window."""
        if settings.tier and settings.provider == "anthropic":
            raise InputError(
                f"{settings.model} has no flex tier, so its calls would cost the full price; "
                "remove `tier` from its section of --config"
            )
        self.settings = settings
        self._account = Account(settings, meter)
        self.tariff = self._account.tariff
        self._meter, self._prompt_tokens = meter, prompt_tokens
        self._patience = Patience(settings, meter)
        self._slots = Slots(settings.concurrency or (16 if settings.hosted else 6), meter)
        self._connecting = Slots(1, meter)
        self._provider: Provider | None = None
        self._cached: dict[int, threading.Event] = {}

    def connect(self, caller: Caller) -> Provider:
        """Raises RunStopped, with the remedy, if calls are bound to fail. Costs nothing."""
        with self._connecting.holding(caller):
            if self._provider is None:
                provider = provider_for(self.settings, self._prompt_tokens)
                try:
                    self._patience.get(provider.open, caller, PROBE_SECONDS)
                except BaseException:
                    complete(provider.close())
                    raise
                self._provider = provider
            return self._provider

    def abilities(self, caller: Caller) -> Abilities:
        """As far as they are known: a server's refusals teach more."""
        return self.connect(caller).abilities

    def ask(self, prompt: Prompt, caller: Caller) -> Reply:
        """Raises Abandoned, CallFailed, CapReached or RunStopped."""
        provider = self.connect(caller)
        max_tokens = provider.room(prompt)
        with self._after_caching(provider, prompt, caller) as on_begun:
            while True:  # each lap asks for less, so it ends
                attempt = partial(self._attempt, provider, prompt, max_tokens, on_begun, caller)
                try:
                    return self._patience.retry(attempt, caller)
                except Lacking as rejection:
                    provider.lacking.add(rejection.feature)
                except Oversized as rejection:
                    provider.limit(window=rejection.window, max_tokens=rejection.longest)
                    max_tokens = rejection.fits
                except Declined as declined:
                    return Reply("", declined.finish)

    def close(self) -> None:
        if self._provider:
            complete(self._provider.close())

    def _attempt(
        self,
        provider: Provider,
        prompt: Prompt,
        max_tokens: int,
        on_begun: Callable[[], None],
        caller: Caller,
    ) -> Reply:
        with self._slots.holding(caller):
            grant = self._account.reserve(caller, prompt, max_tokens)
            attempt = Attempt(prompt, grant.max_tokens, provider.lacking, on_begun)
            try:
                with span("model", self.settings.model):
                    self._patience.run(partial(provider.send, attempt), attempt.pulse, caller)
            except BaseException as failure:
                # A finished reply is kept, though the connection failed before its counts came.
                if not (isinstance(failure, Transient) and attempt.finish):
                    self._account.settle(grant, attempt, failure)
                    raise
            self._account.settle(grant, attempt, None)
        return attempt.reply()

    @contextmanager
    def _after_caching(
        self, provider: Provider, prompt: Prompt, caller: Caller
    ) -> Iterator[Callable[[], None]]:
        """Calls miss the cache until a reply to the first has begun, so the others wait for it."""
        mine = threading.Event()
        begun = self._cached.setdefault(hash((prompt.shared, bool(prompt.tools))), mine)
        if provider.pays_to_cache and begun is not mine:
            end = time.monotonic() + _CACHING_SECONDS
            while not begun.wait(POLL_SECONDS) and time.monotonic() < end:
                self._meter.check(caller)
        try:
            yield begun.set
        finally:
            begun.set()
