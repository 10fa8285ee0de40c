"""What a server's error means, and what the user can do about it.

Servers disagree on which status carries which error, and some send errors with status 200. So the
words of the body decide, and the status settles only what they leave open.
"""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from arcfast.models.attempt import Attempt
from arcfast.models.errors import (
    Crowded,
    Declined,
    Lacking,
    ModelError,
    Oversized,
    RunStopped,
    ServerError,
    Transient,
    Unreachable,
)
from arcfast.models.settings import ModelSettings

SHORTEST_REPLY = 256  # tokens; with less room than this, it is the prompt that is too long
THRIFTY_REPLY = 32_000  # the default limit is lowered no further than this for want of money

_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OLLAMA_API_KEY")
_NEW_KEY = {
    "ollama": "run `ollama signin`, or `export OLLAMA_API_KEY=...`",
    "anthropic": "run `export ANTHROPIC_API_KEY=...`",
    "openai": "run `export OPENAI_API_KEY=...`",
}
_LONGEST_ERROR = 2000  # characters that are read
_ECHOES = ("input", "failed_generation", "request_id")  # fields that are not the server's words


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


# The status that an error inside a 200 stands for, where it gives no number.
_IMPLIED = (
    (_words("overloaded", "unavailable", "server busy"), 503),
    (_words("rate[ _]limit"), 429),
    (_words("not[ _]found"), 404),
    (_words("invalid_request", "BadRequest"), 400),
    (_words("permission_error"), 403),
)
_BAD_KEY = _words("authentication_error", "(valid|incorrect)[ _]API[ _]key", "API key not valid")
_NO_CREDIT = _words(
    "insufficient[ _](quota|credits|balance)", "billing_error", "credit balance", "API usage limits"
)
_NO_MEMORY = _words("requires more system memory", "out of memory")
_NO_ENDPOINT = _words(
    "(unexpected|unknown|invalid|no such) (endpoint|route|path|(request )?url)",
    "(page|file|route) not found",
    "cannot (GET|POST) ",
)
_BLOCKED = _words(
    "content[ _](filter|policy|management policy|exists risk)",
    "invalid_prompt|prohibited_content|inappropriate content|flagged|bio_policy|policy_violation",
    r"^status 4\d\d.*moderation",
)
_BAD_SAMPLE = _words(
    "tool_use_failed", "(parsing|to parse) (tool call|input at pos)", "output_parse_failed"
)
_PLAIN_REJECTION = _words("not support", "unsupported", "requires --", "unexpected endpoint")

_PROMPT_TOO_LONG = _words(
    "prompt is too long", "input (length exceeds|token count|exceeds)", "^status 413(?!.*token)"
)
_WINDOW_PASSED = _words(
    "context[ _](length|size|window|limit)",
    r"max(imum)?[ _]model[ _]len|tokens \+ `max_new_tokens`|request too large",
)
_SHARED_WINDOW_FULL = _words("context size has been exceeded")  # by llama.cpp's slots together
_WINDOW = _words(
    r"(?:context (?:length|size|window)|model length|max_model_len)"
    r"(?: is| of(?: only)?)? ?[(=]?(\d+)",
    r"(?:n_ctx:|must be <=|\bLimit|\+ \d+ >) (\d+)",
)
_PROMPT = _words(
    r"(?<!at least )\b(\d+) (?:tokens )?"
    r"(?:in the messages|in your prompt|from the input|of text input|`?inputs?`? tokens)",
    r"(?:n_prompt_tokens:|resulted in) (\d+)",
    r"limit: (\d+) \+",
)
_LIMIT_PASSED = _words(
    "^(?=.*max_?(completion_?|output_?|new_)?tokens)"
    "(?=.*(too large|less than|at most|range|maximum allowed|<=|exceed|greater than \\d))"
)
_AFFORDABLE = _words(r"can only afford (\d+)")


def interpret(
    settings: ModelSettings, error: ServerError, attempt: Attempt | None = None
) -> ModelError:
    """`attempt` is the request for a reply that drew the error, if it was one."""
    said = " ".join(_flatten(error.body))[:_LONGEST_ERROR].replace("\n", " ")
    status = error.status if error.status >= 300 else _inner_status(said)
    words = f"status {status}, {said}"
    unbilled = status in (503, 529) or (300 <= status < 500 and status not in (408, 499))
    passing = status < 300 or status >= 500 or status in (408, 409, 429, 499)

    failure = attempt and _about_the_request(words, passing, attempt)
    if failure:
        return failure
    if status == 402 and "retry-after" in error.headers:
        passing = True  # other calls hold the credit for now
    elif remedy := _for_the_user(settings, status, words):
        return RunStopped(remedy, unbilled=unbilled)
    if passing or _BAD_SAMPLE.search(words):
        unbilled &= not _BAD_SAMPLE.search(words)
        return Transient(summarise(words), unbilled=unbilled, wait=_asked_wait(error.headers))
    return RunStopped(
        f"{settings.model} refused the request ({summarise(words)}); see [calls] in --config",
        unbilled=unbilled,
    )


def is_wrong_address(error: ServerError) -> bool:
    """Whether the server answers every address alike, with status 200 and an error."""
    return error.status < 300 and bool(_NO_ENDPOINT.search(str(error.body)))


def unreachable(settings: ModelSettings) -> Unreachable:
    remedy = {
        "ollama": "run `ollama serve`, or give its address with --base-url",
        "anthropic": "check the network and --base-url",
        "openai": "start the server, or check the network and --base-url",
    }[settings.provider]
    return Unreachable(f"nothing answers at {summarise(settings.address)}; {remedy}")


def wrong_address(settings: ModelSettings, evidence: str) -> str:
    ending = "usually ends in /v1" if settings.provider == "openai" else "does not end in /v1"
    return (
        f"{summarise(settings.address)} does not serve the API of {settings.model} "
        f"({summarise(evidence)}); check --base-url, which for this provider {ending}"
    )


def missing_key(settings: ModelSettings) -> RunStopped:
    return RunStopped(f"{settings.model} needs a key; {_NEW_KEY[settings.provider]}")


def summarise(said: str) -> str:
    """One short line with no key in it: messages are printed and stored."""
    for key in filter(None, map(os.environ.get, _KEYS)):
        if len(key := key.strip()) >= 8:  # shorter ones are placeholders
            said = said.replace(key, "[key]")
    return " ".join(re.sub(r"//[^/\s]*@", "//", said[:_LONGEST_ERROR]).split())[:300]


def _about_the_request(words: str, passing: bool, attempt: Attempt) -> ModelError | None:
    """A fault that another request need not meet."""
    if _BLOCKED.search(words):
        return Declined("refused")
    if _SHARED_WINDOW_FULL.search(words):
        return Crowded(summarise(words))
    if too_large := _too_large(words, attempt):
        return too_large
    if words.startswith(("status 401", "status 402")) or _BAD_SAMPLE.search(words):
        return None
    if passing and not (_PLAIN_REJECTION.search(words) or words.startswith("status 501")):
        return None
    rejected = (tried for tried in attempt.tried if re.search(tried.rejection, words, re.I))
    return Lacking(feature) if (feature := next(rejected, None)) else None


def _too_large(words: str, attempt: Attempt) -> ModelError | None:
    """Where the server gives no figure to go by, the reply's limit is halved: a refusal is free."""
    asked = attempt.max_tokens
    if _PROMPT_TOO_LONG.search(words):
        return Declined("too_long")
    if affordable := _number(_AFFORDABLE, words):
        return Oversized(affordable) if THRIFTY_REPLY <= affordable < asked else None
    window, prompt, fits = _number(_WINDOW, words), _number(_PROMPT, words), asked
    if _WINDOW_PASSED.search(words) and (window or not _LIMIT_PASSED.search(words)):
        if window and prompt:
            fits = window - prompt
        elif window:
            fits = max(window - attempt.prompt.tokens, window // 4)
        fits = fits if fits < asked else asked // 2
        return Oversized(fits, window=window) if fits >= SHORTEST_REPLY else Declined("too_long")
    if words.startswith(("status 400", "status 422")) and _LIMIT_PASSED.search(words):
        named = [n for n in map(int, re.findall(r"(?<![\w-])\d{4,7}\b", words)) if n < asked]
        longest = max(named, default=asked // 2)
        return Oversized(longest, longest=longest) if longest >= SHORTEST_REPLY else None
    return None


def _for_the_user(settings: ModelSettings, status: int, words: str) -> str | None:
    """The remedy, if no call can succeed without it."""
    model, quote = settings.model, summarise(words)
    if status == 401 or _BAD_KEY.search(words):
        return f"the key for {model} was rejected; {_NEW_KEY[settings.provider]}"
    if status == 402 or _NO_CREDIT.search(words):
        return f"there is no credit left for {model}; add some, then repeat the command to resume"
    if _NO_MEMORY.search(words):
        return f"{model} does not fit in memory ({quote}); `arcfast doctor` lists models that do"
    if status == 405 or 300 <= status < 400 or (status < 500 and _NO_ENDPOINT.search(words)):
        return wrong_address(settings, words)
    if status == 404 and settings.provider == "ollama" and "model" in words:
        return f"Ollama has no model {settings.name}; run `ollama pull {settings.name}`"
    if status == 404:
        return f"{settings.host} has no {settings.name} ({quote}); check --model and --base-url"
    return None


def _flatten(body: object, label: str = "") -> Iterator[str]:
    """The words and figures of an error of any shape, with its message first."""
    if isinstance(body, dict):
        for key in sorted(body, key=lambda key: key not in ("error", "message")):
            if key not in _ECHOES and body[key] != "error":
                yield from _flatten(body[key], "" if key in ("error", "message") else key)
    elif isinstance(body, list):
        for item in body:
            yield from _flatten(item, label)
    elif body is not None:
        yield f"({label}: {body})" if label else str(body)


def _inner_status(said: str) -> int:
    if given := re.search(r"\((?:code|status|status_code): ([45]\d\d)\)", said):
        return int(given[1])
    return next((status for words, status in _IMPLIED if words.search(said)), 200)


def _number(pattern: re.Pattern[str], words: str) -> int | None:
    found = pattern.search(re.sub(r"(?<=\d),(?=\d{3})", "", words))
    return int(found[found.lastindex or 0]) if found else None


def _asked_wait(headers: Mapping[str, str]) -> float:
    asked = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(asked)
    with suppress(ValueError):
        return parsedate_to_datetime(asked).timestamp() - time.time()
    return 0
