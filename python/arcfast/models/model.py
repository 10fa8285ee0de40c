"""A language model as its callers see it: metered, retried and limited in concurrency."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from arcfast.models.errors import Declined, ModelError
from arcfast.models.exchange import Abilities, Caller, Prompt, Provider, Reply, Usage
from arcfast.models.meter import POLL_SECONDS, SpendMeter
from arcfast.models.patience import Patience
from arcfast.models.prices import find_tariff, worst_case
from arcfast.models.providers import connect
from arcfast.models.settings import ModelSettings
from arcfast.timing import span


class Model:
    """Threads may share it. Nothing touches the network before `connect` or `ask`."""

    def __init__(self, settings: ModelSettings, meter: SpendMeter, prompt_tokens: int = 0) -> None:
        """`prompt_tokens` is the longest prompt to expect; it sizes Ollama's window."""
        self.settings = settings
        self.tariff = find_tariff(settings, capped=meter.cap is not None)
        self._meter, self._prompt_tokens = meter, prompt_tokens
        self._patience = Patience(settings, meter)
        self._slots = threading.Semaphore(settings.concurrency or (16 if settings.hosted else 6))
        self._connecting = threading.Semaphore()
        self._provider: Provider | None = None

    def connect(self, caller: Caller) -> Provider:
        """Raises RunStopped, with the remedy, if calls are bound to fail. Costs nothing."""
        with self._holding(self._connecting, caller):
            if self._provider is None:
                self._provider = self._patience.get(
                    partial(connect, self.settings, self._prompt_tokens), caller
                )
            return self._provider

    def abilities(self, caller: Caller) -> Abilities:
        return Abilities(self.connect(caller).max_tokens, self.settings.window, tools=False)

    def ask(self, prompt: Prompt, caller: Caller) -> Reply:
        """Raises Abandoned, CallFailed, CapReached or RunStopped."""
        provider = self.connect(caller)
        try:
            reply = self._patience.retry(partial(self._attempt, provider, prompt, caller), caller)
        except Declined as declined:
            return Reply("", declined.finish)
        # JSON can carry half a surrogate pair, which could be neither stored nor sent back.
        return replace(reply, text=reply.text.encode(errors="replace").decode())

    def close(self) -> None:
        if self._provider:
            self._provider.close()

    def _attempt(self, provider: Provider, prompt: Prompt, caller: Caller) -> Reply:
        """The worst case stays charged unless the server says what was used, or that none was."""
        usage, dollars = Usage(), worst_case(self.tariff, prompt, provider.max_tokens)
        with self._holding(self._slots, caller):
            reservation = self._meter.reserve(caller, self.settings.model, dollars)
            try:
                with span("model", self.settings.model):
                    reply = self._patience.run(partial(provider.send, prompt), caller)
                if reply.usage and reply.usage.input:  # zeros stand for counts that are missing
                    usage, dollars = reply.usage, reply.dollars or self.tariff(reply.usage)
                return reply
            except ModelError as failure:
                dollars = 0 if failure.unbilled else dollars
                raise
            finally:
                self._meter.settle(reservation, usage, dollars)

    @contextmanager
    def _holding(self, semaphore: threading.Semaphore, caller: Caller) -> Iterator[None]:
        self._meter.check(caller)
        while not semaphore.acquire(timeout=POLL_SECONDS):
            self._meter.check(caller)
        try:
            yield
        finally:
            semaphore.release()
