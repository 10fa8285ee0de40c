"""Decides what a server's error means.

Servers disagree on which status carries which error, and some send errors with status 200. So the
words of the body decide, and the status settles only what they leave open.
"""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from arcfast.models.errors import (
    Declined,
    ModelError,
    RunStopped,
    ServerError,
    ServerFull,
    TooManyTokens,
    Transient,
    Unsupported,
)
from arcfast.models.exchange import Exchange
from arcfast.models.settings import LEAST_DEFAULT_REPLY, ModelSettings
from arcfast.models.transport.remedies import LONGEST_ERROR, rejected_key, summarise, wrong_address

_SHORTEST_REPLY = 256  # tokens; with less room than this, it is the prompt that is too long
_OVERLOADED = (503, 529)
_BROKEN_OFF = (408, 499)  # the server may have begun work that it charges for
_TRY_AGAIN = (409, 429)
_ECHOES = ("input", "failed_generation", "request_id")  # fields that are not the server's words


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


# The status that an error inside a 200 stands for, where it gives no number.
_IMPLIED = (
    (_any_of("overloaded", "unavailable", "server busy"), 503),
    (_any_of("rate[ _]limit"), 429),
    (_any_of("not[ _]found"), 404),
    (_any_of("invalid_request", "BadRequest"), 400),
    (_any_of("permission_error"), 403),
)
_BAD_KEY = _any_of("authentication_error", "(valid|incorrect)[ _]API[ _]key", "API key not valid")
_NO_CREDIT = _any_of(
    "insufficient[ _](quota|credits|balance)", "billing_error", "credit balance", "API usage limits"
)
_NO_MEMORY = _any_of("requires more system memory", "out of memory")
_NO_ENDPOINT = _any_of(
    "(unexpected|unknown|invalid|no such) (endpoint|route|path|(request )?url)",
    "(page|file|route) not found",
    "cannot (GET|POST) ",
)
_BLOCKED = _any_of(
    "content[ _](filter|policy|management policy|exists risk)",
    "invalid_prompt|prohibited_content|inappropriate content|flagged|bio_policy|policy_violation",
    r"^status 4\d\d.*moderation",
)
_BAD_SAMPLE = _any_of(
    "tool_use_failed", "(parsing|to parse) (tool call|input at pos)", "output_parse_failed"
)
_PLAIN_REJECTION = _any_of("not support", "unsupported", "requires --", "unexpected endpoint")

_PROMPT_TOO_LONG = _any_of(
    "prompt is too long", "input (length exceeds|token count|exceeds)", "^status 413(?!.*token)"
)
_WINDOW_PASSED = _any_of(
    "context[ _](length|size|window|limit)",
    r"max(imum)?[ _]model[ _]len|tokens \+ `max_new_tokens`|request too large",
)
_SHARED_WINDOW_FULL = _any_of("context size has been exceeded")  # by llama.cpp's slots together
_WINDOW = _any_of(
    r"(?:context (?:length|size|window)|model length|max_model_len)"
    r"(?: is| of(?: only)?)? ?[(=]?(\d+)",
    r"(?:n_ctx:|must be <=|\bLimit|\+ \d+ >) (\d+)",
)
_PROMPT = _any_of(
    r"(?<!at least )\b(\d+) (?:tokens )?"
    r"(?:in the messages|in your prompt|from the input|of text input|`?inputs?`? tokens)",
    r"(?:n_prompt_tokens:|resulted in) (\d+)",
    r"limit: (\d+) \+",
)
_LIMIT_PASSED = _any_of(
    "^(?=.*max_?(completion_?|output_?|new_)?tokens)"
    "(?=.*(too large|less than|at most|range|maximum allowed|<=|exceed|greater than \\d))"
)
_TOKEN_COUNT = re.compile(r"(?<![\w-])\d{4,7}\b")  # a number that could be a limit on replies
_AFFORDABLE = _any_of(r"can only afford (\d+)")


def classify(
    settings: ModelSettings, error: ServerError, exchange: Exchange | None = None
) -> ModelError:
    """`exchange` is the request for a reply that drew the error, if it was one."""
    said = " ".join(_flatten(error.body))[:LONGEST_ERROR].replace("\n", " ")
    status = error.status if error.status >= 300 else _inner_status(said)
    words = f"status {status}, {said}"
    unbilled = status in _OVERLOADED or (300 <= status < 500 and status not in _BROKEN_OFF)
    transient = status < 300 or status >= 500 or status in _BROKEN_OFF + _TRY_AGAIN

    failure = exchange and _about_the_request(words, transient, exchange)
    if failure:
        return failure
    if status == 402 and "retry-after" in error.headers:
        transient = True  # other calls hold the credit for now
    elif remedy := _remedy(settings, status, words):
        return RunStopped(remedy, unbilled=unbilled)
    if transient or _BAD_SAMPLE.search(words):
        unbilled &= not _BAD_SAMPLE.search(words)
        return Transient(summarise(words), unbilled=unbilled, wait=_asked_wait(error.headers))
    return RunStopped(
        f"{settings.model} refused the request ({summarise(words)}); see [calls] in --config",
        unbilled=unbilled,
    )


def is_busy(error: ServerError) -> bool:
    return error.status in (HTTPStatus.TOO_MANY_REQUESTS, *_OVERLOADED)


def is_wrong_address(error: ServerError) -> bool:
    """Whether the server answers every address alike, with status 200 and an error."""
    return error.status < 300 and bool(_NO_ENDPOINT.search(str(error.body)))


def _about_the_request(words: str, transient: bool, exchange: Exchange) -> ModelError | None:
    """A failure that a changed request could avoid."""
    if _BLOCKED.search(words):
        return Declined("refused")
    if _SHARED_WINDOW_FULL.search(words):
        return ServerFull(summarise(words))
    if too_large := _too_large(words, exchange):
        return too_large
    if words.startswith(("status 401", "status 402")) or _BAD_SAMPLE.search(words):
        return None
    if transient and not (_PLAIN_REJECTION.search(words) or words.startswith("status 501")):
        return None
    rejected = (tried for tried in exchange.tried if re.search(tried.rejection, words, re.I))
    return Unsupported(feature) if (feature := next(rejected, None)) else None


def _too_large(words: str, exchange: Exchange) -> ModelError | None:
    """Where the server gives no figure to go by, the reply's limit is halved: a refusal is free."""
    asked = exchange.max_tokens
    if _PROMPT_TOO_LONG.search(words):
        return Declined("too_long")
    if affordable := _number(_AFFORDABLE, words):
        return TooManyTokens(affordable) if LEAST_DEFAULT_REPLY <= affordable < asked else None
    window, prompt, fits = _number(_WINDOW, words), _number(_PROMPT, words), asked
    if _WINDOW_PASSED.search(words) and (window or not _LIMIT_PASSED.search(words)):
        if window and prompt:
            fits = window - prompt
        elif window:
            fits = exchange.prompt.room_in(window)
        fits = fits if fits < asked else asked // 2
        return (
            TooManyTokens(fits, window=window) if fits >= _SHORTEST_REPLY else Declined("too_long")
        )
    if words.startswith(("status 400", "status 422")) and _LIMIT_PASSED.search(words):
        named = [n for n in map(int, _TOKEN_COUNT.findall(words)) if n < asked]
        longest = max(named, default=asked // 2)
        return TooManyTokens(longest, longest=longest) if longest >= _SHORTEST_REPLY else None
    return None


def _remedy(settings: ModelSettings, status: int, words: str) -> str | None:
    """The remedy, if no call can succeed without it."""
    model, quote = settings.model, summarise(words)
    if status == 401 or _BAD_KEY.search(words):
        return rejected_key(settings)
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
    match = pattern.search(re.sub(r"(?<=\d),(?=\d{3})", "", words))
    return int(match[match.lastindex or 0]) if match else None


def _asked_wait(headers: Mapping[str, str]) -> float:
    asked = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(asked)
    with suppress(ValueError):
        return parsedate_to_datetime(asked).timestamp() - time.time()
    return 0
