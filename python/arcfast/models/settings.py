"""Which model to call, and how."""

import os
import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeFloat

_HOSTED_REPLY, _LOCAL_REPLY = 128_000, 16_384  # the default limits on a reply's tokens
LEAST_DEFAULT_REPLY = 32_000  # the default is lowered no further than this for want of money

# For each provider: the variable that moves its address, and where it is otherwise.
_ADDRESSES = {
    "ollama": ("OLLAMA_HOST", "http://127.0.0.1:11434"),
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
}


def _matching(pattern: str, expected: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"expected {expected}")
        return text

    return AfterValidator(check)


ModelName = Annotated[
    str, _matching(rf"({'|'.join(_ADDRESSES)}):\S+", ":NAME or ".join(_ADDRESSES) + ":NAME")
]
# Settings are stored, so an address may hold no password.
_ADDRESS = r"(https?://)?([\w.-]+|\[[\w:]+\])(:\d{1,5})?(/[^\s?]*)?"
Address = Annotated[str, _matching(_ADDRESS, "an address like http://HOST:PORT/PATH")]
ReasoningEffort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Price = tuple[NonNegativeFloat, NonNegativeFloat]


class CallSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    max_tokens: int | None = Field(
        default=None,
        ge=1,
        description="Longest reply, thinking included. By default 128,000 for a hosted model, "
        "or what its limits and the cap allow; for a local one 16,384, or 4,096 if Ollama says "
        "that it does not think.",
    )
    effort: ReasoningEffort | None = Field(
        default=None,
        description="The reasoning effort; the model gets the nearest level that it has. By "
        "default it thinks if it can.",
    )
    tier: Literal["flex"] | None = Field(
        default=None,
        description="`flex` asks an OpenAI-compatible server for its slower calls at half price.",
    )
    pictures: bool | None = Field(
        default=None,
        description="Whether the model takes pictures; by default, as its server or its name says.",
    )
    api: Literal["chat", "responses"] | None = Field(
        default=None,
        description="Which of OpenAI's APIs to call. By default Responses where one of OpenAI's "
        "models needs it, and otherwise Chat Completions.",
    )
    send_temperature: bool | None = Field(
        default=None,
        description="Whether to send the strategy's temperature. By default only Ollama gets it; "
        "Anthropic never does.",
    )
    token_field: Literal["max_tokens", "max_completion_tokens"] | None = Field(
        default=None,
        description="What an OpenAI-compatible server calls the reply's limit. By default the "
        "second for OpenAI and Azure, and the first elsewhere.",
    )
    window: int | None = Field(
        default=None,
        ge=1,
        description="The context size; by default what the server says, or for Ollama what the "
        "tasks need.",
    )
    concurrency: int | None = Field(
        default=None, ge=1, description="Calls in flight; by default 16 hosted, or 6 local."
    )
    timeout: float | None = Field(
        default=None,
        gt=0,
        description="Seconds of silence that end a request; by default 3,600, or 300 at "
        "Anthropic, which sends keep-alives.",
    )
    retries: int = Field(default=6, ge=0, description="Retries after a transient failure.")
    backoff: float = Field(
        default=1, ge=0, description="Seconds before the first retry; doubles, up to a minute."
    )


class ModelSettings(CallSettings):
    model: ModelName = Field(description="`PROVIDER:NAME`.")
    base_url: Address | None = Field(
        default=None, description="Its server; by default the main model's, if the provider is too."
    )
    price: Price | None = Field(
        default=None, description="Dollars for a million input tokens and a million output tokens."
    )

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def address(self) -> str:
        variable, default = _ADDRESSES[self.provider]
        address = self.base_url or os.environ.get(variable) or default
        # Ollama's client completes a bare host itself, with its own port.
        return address if "://" in address or self.provider == "ollama" else f"http://{address}"

    @property
    def host(self) -> str:
        return urlsplit("//" + self.address.rpartition("://")[2]).hostname or "localhost"

    @property
    def loopback(self) -> bool:
        with suppress(ValueError):
            return (address := ip_address(self.host)).is_loopback or address.is_unspecified
        return self.host == "localhost"

    @property
    def hosted(self) -> bool:
        """Whether someone may charge for its calls."""
        if self.provider == "ollama":
            return self.name.endswith((":cloud", "-cloud")) or self.host.endswith("ollama.com")
        return self.provider == "anthropic" or not self.loopback

    @property
    def usual_max_tokens(self) -> int:
        return _HOSTED_REPLY if self.hosted else _LOCAL_REPLY


# These bound calls and change no request's words, so a resumed run may alter them.
CALL_LIMITS = {
    "max_tokens",
    "token_field",
    "tier",
    "pictures",
    "api",
    "window",
    "concurrency",
    "timeout",
    "retries",
    "backoff",
}
