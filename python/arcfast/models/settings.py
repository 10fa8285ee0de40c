"""Which model to call, and how."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, StringConstraints

ModelName = Annotated[str, StringConstraints(pattern=r"^(ollama|anthropic|openai):\S+$")]
Price = tuple[NonNegativeFloat, NonNegativeFloat]


class CallSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    max_tokens: int | None = Field(
        default=None,
        ge=1,
        description="Longest reply, thinking included. By default 32,000 for a hosted model; "
        "for a local one 16,384, or 4,096 if Ollama says that it does not think.",
    )
    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = Field(
        default=None, description="How hard to think. Sent only if set; models differ in support."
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
        default=None, ge=1, description="Ollama's context size; by default, what the tasks need."
    )
    concurrency: int | None = Field(
        default=None, ge=1, description="Calls in flight; by default 16 hosted, or 6 local."
    )
    timeout: float | None = Field(
        default=None,
        gt=0,
        description="Seconds for one attempt; by default 1,200 hosted, or 3,600 local.",
    )
    retries: int = Field(default=6, ge=0, description="Further attempts after a passing failure.")
    backoff: float = Field(
        default=1, ge=0, description="Seconds before the first retry; doubles, up to a minute."
    )


class ModelSettings(CallSettings):
    model: ModelName = Field(description="`PROVIDER:NAME`.")
    base_url: str | None = Field(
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


# These bound calls and change no request's words, so a resumed run may alter them.
CALL_LIMITS = {
    "max_tokens",
    "token_field",
    "window",
    "concurrency",
    "timeout",
    "retries",
    "backoff",
}
