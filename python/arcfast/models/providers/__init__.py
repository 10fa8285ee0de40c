"""One module for each kind of server. Each loads its SDK, which takes up to two seconds."""

from importlib import import_module

from arcfast.models.providers.base import PROBE_SECONDS, Provider
from arcfast.models.settings import ModelSettings

__all__ = ["PROBE_SECONDS", "Provider", "provider_for"]


def provider_for(settings: ModelSettings, prompt_tokens: int) -> Provider:
    """Constructs the class `Chat` of the module named after the provider."""
    module = import_module(f"{__name__}.{settings.provider}")
    provider: Provider = module.Chat(settings, prompt_tokens)
    return provider
