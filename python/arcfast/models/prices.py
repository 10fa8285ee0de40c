"""What a call costs: from the user's price, or from the list that genai-prices bundles."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from arcfast.errors import InputError
from arcfast.models.exchange import Prompt, Usage
from arcfast.models.settings import ModelSettings, Price

Tariff = Callable[[Usage], float]

_CACHE_WRITE_SURCHARGE = 0.25
_TEMPLATE_TOKENS = 256  # what a server's chat template may add to a prompt


def find_tariff(settings: ModelSettings, *, capped: bool) -> Tariff:
    """A local model is free, unless it is given a price, or a cap and is a listed model's proxy."""
    if settings.price is not None:
        return partial(_flat, settings.price)
    if settings.provider != "ollama" and (settings.hosted or capped):
        with suppress(LookupError):
            _listed(settings, Usage())
            return partial(_listed, settings)
    if settings.hosted:
        raise InputError(
            f"no price is known for {settings.model}, so the spend cap cannot hold; give dollars "
            "for a million tokens in and out with --price IN,OUT, or `price = [IN, OUT]` in the "
            "model's section of --config (0,0 if it is free)"
        )
    return partial(_flat, (0, 0))


def worst_case(tariff: Tariff, prompt: Prompt, max_tokens: int) -> float:
    """No token is shorter than a byte, and writing to a cache can cost more than not using it."""
    tokens = len(prompt.text.encode()) + _TEMPLATE_TOKENS
    return max(tariff(Usage(tokens, max_tokens, cache_write=written)) for written in (0, tokens))


def _flat(price: Price, usage: Usage) -> float:
    read = usage.input + _CACHE_WRITE_SURCHARGE * usage.cache_write
    return (price[0] * read + price[1] * usage.output) / 1e6


def _listed(settings: ModelSettings, usage: Usage) -> float:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    if settings.provider == "anthropic":
        price = genai_prices.calc_price(tokens, settings.name, provider_id="anthropic")
    else:  # one name costs different amounts at different addresses
        address = None if settings.loopback else settings.address
        price = genai_prices.calc_price(tokens, settings.name, provider_api_url=address)
    return float(price.total_price)
