"""One model's charges: what to reserve for an attempt, and what it cost in the end."""

from typing import NamedTuple

from arcfast.models.attempt import Attempt
from arcfast.models.errors import ModelError
from arcfast.models.exchange import Caller, Prompt, Usage
from arcfast.models.faults import THRIFTY_REPLY
from arcfast.models.meter import Reservation, SpendMeter
from arcfast.models.prices import find_tariff, most_input, worst_case
from arcfast.models.settings import ModelSettings


class Grant(NamedTuple):
    reservation: Reservation
    max_tokens: int  # the longest reply that it pays for


class Account:
    def __init__(self, settings: ModelSettings, meter: SpendMeter) -> None:
        self.tariff = find_tariff(settings, capped=meter.cap is not None)
        self._settings, self._meter = settings, meter
        # Learnt from a server that reports more than the tariff gives: the ratio, and for a
        # model that was thought to be free, the sum.
        self._markup, self._dearest = 1.0, 0.0

    def reserve(self, caller: Caller, prompt: Prompt, max_tokens: int) -> Grant:
        """A default limit gives way to the cap; one that the user set does not."""
        fewest = max_tokens if self._settings.max_tokens else min(max_tokens, THRIFTY_REPLY)
        least, most = (
            self._markup * worst_case(self.tariff, prompt, tokens) or self._dearest
            for tokens in (fewest, max_tokens)
        )
        reservation = self._meter.reserve(caller, self._settings.model, most, least)
        if least < most and reservation.dollars < most:
            share = (reservation.dollars - least) / (most - least)
            max_tokens = fewest + int(share * (max_tokens - fewest))
        return Grant(reservation, max_tokens)

    def settle(self, grant: Grant, attempt: Attempt, failure: BaseException | None) -> None:
        """The worst case stays charged unless the server says what was used, or that it stopped."""
        usage, dollars = Usage(), grant.reservation.dollars
        try:
            if failure is None and attempt.usage and attempt.usage.input:
                usage, dollars = attempt.usage, self._cost(attempt.usage, attempt.dollars or 0)
            elif isinstance(failure, ModelError) and failure.unbilled and not attempt.used_tokens:
                dollars = 0
            elif attempt.given_up:
                usage = attempt.usage or usage
                read = usage.input or most_input(attempt.prompt)
                used = usage._replace(input=read, output=attempt.most_output())
                dollars = self._markup * self.tariff(used)
            dollars = max(dollars, attempt.dollars or 0)
        finally:
            self._meter.settle(grant.reservation, usage, dollars)

    def _cost(self, usage: Usage, reported: float) -> float:
        """A server's figure may be only its own fee, so it can raise the cost but not lower it."""
        known = self.tariff(usage)
        if reported > known:
            self._dearest = max(self._dearest, reported)
            self._markup = max(self._markup, reported / known if known else 1)
        return max(known, reported)
