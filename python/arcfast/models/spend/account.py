"""One model's charges: what to reserve for an exchange, and what it cost in the end."""

from typing import NamedTuple

from arcfast.models.errors import ModelError
from arcfast.models.exchange import Exchange
from arcfast.models.messages import Caller, Prompt, Usage
from arcfast.models.settings import LEAST_DEFAULT_REPLY, ModelSettings
from arcfast.models.spend.meter import Reservation, SpendMeter
from arcfast.models.spend.prices import find_pricing, most_input, worst_case


class Grant(NamedTuple):
    reservation: Reservation
    max_tokens: int  # the longest reply that it pays for


class Account:
    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self.cost = find_pricing(settings, capped=meter.cap is not None)
        self._settings, self._meter = settings, meter
        # Learnt from a server that reports a higher cost than the known price gives: the ratio,
        # and for a model that was thought to be free, the highest cost.
        self._markup, self._highest_cost = 1.0, 0.0

    def reserve(self, caller: Caller, prompt: Prompt, max_tokens: int) -> Grant:
        """A default limit gives way to the cap; one that the user set does not."""
        fewest = max_tokens if self._settings.max_tokens else min(max_tokens, LEAST_DEFAULT_REPLY)
        least, most = (
            self._markup * worst_case(self.cost, prompt, tokens) or self._highest_cost
            for tokens in (fewest, max_tokens)
        )
        reservation = self._meter.reserve(caller, self._settings.model, most, least)
        if least < most and reservation.dollars < most:
            share = (reservation.dollars - least) / (most - least)
            max_tokens = fewest + int(share * (max_tokens - fewest))
        return Grant(reservation, max_tokens)

    def settle(self, grant: Grant, exchange: Exchange, failure: BaseException | None) -> None:
        """The worst case stays charged unless the server says what was used, or that it stopped."""
        usage, dollars = Usage(), grant.reservation.dollars
        try:
            if failure is None and exchange.usage and exchange.usage.input:
                usage, dollars = (
                    exchange.usage,
                    self._charge_for(exchange.usage, exchange.dollars or 0),
                )
            elif isinstance(failure, ModelError) and failure.unbilled and not exchange.used_tokens:
                dollars = 0
            elif exchange.failed_midway:
                usage = exchange.usage or usage
                read = usage.input or most_input(exchange.prompt)
                used = usage._replace(input=read, output=exchange.most_output())
                dollars = self._markup * self.cost(used)
            dollars = max(dollars, exchange.dollars or 0)
        finally:
            self._meter.settle(grant.reservation, usage, dollars)

    def _charge_for(self, usage: Usage, reported: float) -> float:
        """A server's figure may be only its own fee, so it can raise the cost but not lower it."""
        known = self.cost(usage)
        if reported > known:
            self._highest_cost = max(self._highest_cost, reported)
            self._markup = max(self._markup, reported / known if known else 1)
        return max(known, reported)
