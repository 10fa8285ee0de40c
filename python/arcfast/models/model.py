"""A language model as its callers see it: metered, retried and limited in concurrency."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from arcfast.errors import InputError
from arcfast.models.errors import Declined, TooManyTokens, Transient, Unsupported
from arcfast.models.exchange import Exchange
from arcfast.models.messages import Abilities, Caller, Prompt, Reply
from arcfast.models.providers import PROBE_SECONDS, Provider, provider_for
from arcfast.models.settings import ModelSettings
from arcfast.models.spend.account import Account
from arcfast.models.spend.meter import POLL_SECONDS, SpendMeter
from arcfast.models.transport.concurrency import ConcurrencyLimit
from arcfast.models.transport.event_loop import run_on_loop
from arcfast.models.transport.retries import Retrier
from arcfast.models.transport.watchdog import Watchdog
from arcfast.timing import span

_HOSTED_CONCURRENCY = 16
_LOCAL_CONCURRENCY = 6  # one for each particle of the default swarm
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
        self.cost = self._account.cost
        self._meter, self._prompt_tokens = meter, prompt_tokens
        self._retrier, self._watchdog = Retrier(settings, meter), Watchdog(settings, meter)
        usual = _HOSTED_CONCURRENCY if settings.hosted else _LOCAL_CONCURRENCY
        self._in_flight = ConcurrencyLimit(settings.concurrency or usual, meter)
        self._connecting = ConcurrencyLimit(1, meter)
        self._provider: Provider | None = None
        self._cached: dict[int, threading.Event] = {}

    def connect(self, caller: Caller) -> Provider:
        """Raises RunStopped, with the remedy, if calls are bound to fail. Costs nothing."""
        with self._connecting.holding(caller):
            if self._provider is None:
                provider = provider_for(self.settings, self._prompt_tokens)
                probe = partial(self._watchdog.run, provider.open, caller, timeout=PROBE_SECONDS)
                try:
                    self._retrier.run(probe, caller)
                except BaseException:
                    run_on_loop(provider.close())
                    raise
                self._provider = provider
            return self._provider

    def abilities(self, caller: Caller) -> Abilities:
        """As far as they are known: a server's refusals teach more."""
        return self.connect(caller).abilities

    def ask(self, prompt: Prompt, caller: Caller) -> Reply:
        """Raises Abandoned, CallFailed, CapReached or RunStopped."""
        provider = self.connect(caller)
        max_tokens = provider.reply_limit(prompt)
        with self._after_caching(provider, prompt, caller) as on_begun:
            while True:  # each round asks for less, so it ends
                send = partial(self._send, provider, prompt, max_tokens, on_begun, caller)
                try:
                    return self._retrier.run(send, caller)
                except Unsupported as rejection:
                    provider.unsupported.add(rejection.feature)
                except TooManyTokens as rejection:
                    provider.limit(window=rejection.window, max_tokens=rejection.longest)
                    max_tokens = rejection.max_tokens
                except Declined as declined:
                    return Reply("", declined.finish)

    def close(self) -> None:
        if self._provider:
            run_on_loop(self._provider.close())

    def _send(
        self,
        provider: Provider,
        prompt: Prompt,
        max_tokens: int,
        on_begun: Callable[[], None],
        caller: Caller,
    ) -> Reply:
        with self._in_flight.holding(caller):
            grant = self._account.reserve(caller, prompt, max_tokens)
            exchange = Exchange(prompt, grant.max_tokens, provider.unsupported, on_begun)
            try:
                with span("model", self.settings.model):
                    self._watchdog.run(partial(provider.send, exchange), caller, exchange.activity)
            except BaseException as failure:
                # A finished reply is kept, though the connection failed before its counts came.
                if not (isinstance(failure, Transient) and exchange.finish):
                    self._account.settle(grant, exchange, failure)
                    raise
            self._account.settle(grant, exchange, None)
        return exchange.reply()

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
