"""What OpenAI's two APIs share, and what a model's name tells that the server does not."""

import math
import re
from base64 import b64encode
from hashlib import sha256
from typing import Any, NamedTuple

from arcfast.models import features
from arcfast.models.exchange import Exchange
from arcfast.models.messages import Prompt, Usage
from arcfast.models.providers.stream import Event
from arcfast.models.settings import ModelSettings, ReasoningEffort

BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}

_CACHE_KEY_DIGITS = 32
_USUAL_EFFORT: ReasoningEffort = "medium"  # some models do not reason unless they are message to


class Family(NamedTuple):
    reasons: bool  # one of OpenAI's reasoning models
    only_responses: bool
    marks_cache: bool  # its cache matches only at marked boundaries
    takes_pictures: bool
    is_claude: bool  # behind a gateway, which passes Anthropic's cache marks on


def family_of(name: str) -> Family:
    bare = name.removeprefix("openai/")
    numbered = re.match(r"gpt-(\d)(?:\.(\d+))?(?!\d)", bare)
    version = (int(numbered[1]), int(numbered[2] or 0)) if numbered else (0, 0)
    reasons = (version >= (5, 0) and "-chat" not in bare) or bool(re.match(r"o\d($|-)", bare))
    return Family(
        reasons=reasons,
        only_responses=bool(re.search(r"-(pro|codex)\b", bare)),
        marks_cache=version >= (5, 6),
        takes_pictures=reasons
        or version >= (4, 1)
        or bool(re.search("gpt-4o|gemini|claude", name)),
        is_claude=name.startswith("anthropic/"),
    )


def effort_for(
    settings: ModelSettings, family: Family, exchange: Exchange
) -> ReasoningEffort | None:
    wanted = settings.effort or (_USUAL_EFFORT if family.reasons else None)
    return wanted and exchange.reasoning_effort(wanted)


def common_fields(
    settings: ModelSettings, family: Family, exchange: Exchange, prompt: Prompt
) -> dict[str, Any]:
    """With `prompt_cache_options`, the request must mark its boundaries."""
    fields: dict[str, Any] = {"model": settings.name}
    if settings.tier:
        fields["service_tier"] = settings.tier
    if settings.send_temperature and prompt.temperature is not None:
        fields["temperature"] = prompt.temperature
    if family.marks_cache and exchange.tries(features.CACHE_MARKS):
        key = sha256(prompt.shared.encode(errors="replace")).hexdigest()[:_CACHE_KEY_DIGITS]
        fields |= {"prompt_cache_key": key, "prompt_cache_options": {"mode": "explicit"}}
    return fields


def data_url(png: bytes) -> str:
    return "data:image/png;base64," + b64encode(png).decode()


def record_usage(exchange: Exchange, used: Event, names: tuple[str, str], tier: str | None) -> None:
    """`names` are what the API calls the input's and the output's counts."""
    # With the user's own key, a gateway's `cost` is only its fee.
    details = used.get("cost_details") or {}
    upstream = used.get("is_byok") and details.get("upstream_inference_cost")
    exchange.dollars = _amount(used.get("cost")) + _amount(upstream) or exchange.dollars
    read, written = map(used.get, names)
    if _amount(read) and written is not None:
        read = int(_amount(read))
        cache = used.get(f"{names[0]}_details") or {}
        exchange.usage = Usage(
            read,
            # Some count thinking only in the total.
            int(max(_amount(written), _amount(used.get("total_tokens")) - read)),
            int(_amount(cache.get("cached_tokens") or used.get("prompt_cache_hit_tokens"))),
            int(_amount(cache.get("cache_write_tokens"))),
            flex=tier == "flex",
        )


def _amount(value: object) -> float:
    return value if isinstance(value, int | float) and 0 < value < math.inf else 0
