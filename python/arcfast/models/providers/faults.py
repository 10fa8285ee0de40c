"""What a server's error means, and what the user can do about it."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress

from arcfast.models.errors import Declined, ModelError, RunStopped, Transient, Unreachable
from arcfast.models.settings import ModelSettings

_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OLLAMA_API_KEY")
_NEW_KEY = {
    "ollama": "run `ollama signin`, or `export OLLAMA_API_KEY=...`",
    "anthropic": "run `export ANTHROPIC_API_KEY=...`",
    "openai": "run `export OPENAI_API_KEY=...`",
}

# Servers disagree on the status for these, so their wording decides.
_BAD_KEY = re.compile(r"authentication_error|valid API key|API key not valid", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|billing_error|credit balance|API usage limits", re.I)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|prompt is too long|input token count", re.I
)
_BLOCKED = re.compile(r"invalid_prompt|content_filter|moderation|flagged", re.I)
_NO_MEMORY = re.compile(r"requires more system memory|out of memory", re.I)


def from_status(
    settings: ModelSettings, status: int, said: str, headers: Mapping[str, str] | None = None
) -> ModelError:
    """An error inside a stream or a body that began well has status 200."""
    model, quote = settings.model, summarise(said)
    unbilled = status in (503, 529) or (400 <= status < 500 and status not in (408, 499))
    if status == 401 or _BAD_KEY.search(said):
        stop = f"the key for {model} was rejected; {_NEW_KEY[settings.provider]}"
    elif status == 402 or _NO_CREDIT.search(said):
        stop = f"there is no credit left for {model}; add some, then repeat the command to resume"
    elif _NO_MEMORY.search(said):
        stop = f"{model} does not fit in memory ({quote}); `arcfast doctor` lists models that do"
    elif status < 400 or status >= 500 or status in (408, 409, 429, 499):
        return Transient(f"status {status}, {quote}", unbilled=unbilled, wait=_asked_wait(headers))
    elif status == 413 or _TOO_LONG.search(said):
        return Declined("too_long")
    elif _BLOCKED.search(said):
        return Declined("refused")
    elif status == 404 and settings.provider == "ollama":
        stop = f"Ollama has no model {settings.name}; run `ollama pull {settings.name}`"
    elif status == 404:
        stop = f"{settings.host} has no {settings.name} ({quote}); check --model and --base-url"
    else:
        stop = f"{model} refused the request (status {status}, {quote}); see [calls] in --config"
    return RunStopped(stop, unbilled=unbilled)


def unreachable(settings: ModelSettings) -> Unreachable:
    remedy = {
        "ollama": "run `ollama serve`, or give its address with --base-url",
        "anthropic": "check the network and --base-url",
        "openai": "start the server, or check the network and --base-url",
    }[settings.provider]
    return Unreachable(f"nothing answers at {summarise(settings.address)}; {remedy}")


def missing_key(settings: ModelSettings) -> RunStopped:
    return RunStopped(f"{settings.model} needs a key; {_NEW_KEY[settings.provider]}")


def summarise(said: str) -> str:
    """One short line with no key in it: messages are printed and stored."""
    for key in filter(None, map(os.environ.get, _KEYS)):
        if len(key := key.strip()) >= 8:  # shorter ones are placeholders
            said = said.replace(key, "[key]")
    return " ".join(re.sub(r"//[^/\s]*@", "//", said[:2000]).split())[:300]


def _asked_wait(headers: Mapping[str, str] | None) -> float:
    with suppress(ValueError):  # the header may also be a date; the backoff then applies
        return float((headers or {}).get("retry-after", 0))
    return 0
