"""One module for each kind of server. Each loads its SDK, which takes up to two seconds."""

from importlib import import_module

from arcfast.models.exchange import Provider
from arcfast.models.settings import ModelSettings

PROBE_SECONDS = 20  # for requests that generate nothing


def connect(settings: ModelSettings, prompt_tokens: int) -> Provider:
    """Constructs the class `Chat` of the module named after the provider."""
    module = import_module(f"{__name__}.{settings.provider}")
    provider: Provider = module.Chat(settings, prompt_tokens)
    return provider
