"""What a call costs: from the user's price, or from the list that genai-prices bundles."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from arcfast.errors import InputError
from arcfast.models.messages import Prompt, Usage
from arcfast.models.settings import ModelSettings, Price

Pricing = Callable[[Usage], float]  # gives dollars

_WRITE_SURCHARGE, _HOUR_SURCHARGE = 0.25, 1.0  # for a cache entry, as shares of the input's price
_TEMPLATE_TOKENS = 256  # what a server's chat template may add to a prompt
_TOOL_TEMPLATE_TOKENS = 2048  # the same, with its instructions for tools and around their results
_MOST_PICTURE_TOKENS = 4784  # Anthropic's limit, which is the highest


def find_pricing(settings: ModelSettings, *, capped: bool) -> Pricing:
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


def most_input(prompt: Prompt) -> int:
    """Tokens. None is shorter than a byte."""
    counted = prompt.count(lambda text: len(text.encode(errors="replace")), _MOST_PICTURE_TOKENS)
    return counted + (_TOOL_TEMPLATE_TOKENS if prompt.tools else _TEMPLATE_TOKENS)


def worst_case(cost: Pricing, prompt: Prompt, max_tokens: int) -> float:
    """Writing to a cache can cost more than not using it."""
    tokens = most_input(prompt)
    return max(
        cost(Usage(tokens, max_tokens, cache_write=written, cache_write_1h=for_an_hour))
        for written, for_an_hour in ((0, 0), (tokens, 0), (tokens, tokens))
    )


def _flat(price: Price, usage: Usage) -> float:
    short_lived = usage.cache_write - usage.cache_write_1h
    read = usage.input + _WRITE_SURCHARGE * short_lived + _HOUR_SURCHARGE * usage.cache_write_1h
    return (price[0] * read + price[1] * usage.output) / 1e6


def _listed(settings: ModelSettings, usage: Usage) -> float:
    import genai_prices

    # The list rejects counts that do not add up, which some gateways give.
    read = min(usage.cache_read, usage.input)
    written = min(usage.cache_write, usage.input - read)
    tokens = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=read,
        cache_write_tokens=written,
        cache_write_1h_tokens=min(usage.cache_write_1h, written),
    )
    if settings.provider == "anthropic":
        price = genai_prices.calc_price(tokens, settings.name, provider_id="anthropic")
    else:  # one name costs different amounts at different addresses
        price = genai_prices.calc_price(
            tokens,
            settings.name,
            provider_api_url=None if settings.loopback else settings.address,
            price_context={"service_tier": "flex"} if usage.flex else None,
        )
    return float(price.total_price)
