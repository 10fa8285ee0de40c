"""Parts of a request that some servers reject, each with the words that they reject it in.

A request tries a feature unless the model is known to lack it, and has a way to do without.
"""

from typing import NamedTuple, get_args

from arcfast.models.settings import ReasoningEffort


class Feature(NamedTuple):
    name: str
    rejection: str  # a pattern for "status N, " and the server's words


_TOOL = r"\b(tools?|tool[ _](choice|use|call\w*)|function[ _]call\w*)\b"
_LACKS = r"(not support\w*|unsupported|that support|unrecognized|unknown (field|parameter))"

CHAT = Feature("Chat Completions", r"v1/responses|Responses API")
RESPONSES = Feature("Responses", r"^status (404|405|501), (?!.*model)|unexpected endpoint")
TOOLS = Feature(
    "tools",
    rf"{_LACKS}[^.]{{0,40}}{_TOOL}|{_TOOL}[^.]{{0,40}}({_LACKS}|requires|not (enabled|permitted))",
)
PAST_CALLS = Feature("earlier tool calls", rf"tool_calls[^.]{{0,40}}{_LACKS}")
PICTURES = Feature("pictures", r"image|multi-?modal|\bvision")
STREAM = Feature("streaming", r"\bstream(ing)?\b")
STREAM_USAGE = Feature("usage in streams", r"stream_options|include_usage")
CACHE_MARKS = Feature("cache marks", r"prompt_cache|cache_control")
TOKEN_FIELD = Feature(
    "the usual name for max_tokens",
    rf"^(?=.*max_(completion_)?tokens)(?=.*({_LACKS}|not permitted))",
)
EFFORT = Feature("effort", r"effort|support (thinking|reasoning)")
THINKING_SWITCH = Feature("the chat template's switch for thinking", r"chat_template_kwargs")
SUMMARIES = Feature("summaries of reasoning", r"summar|\bdisplay")
PAST_REASONING = Feature(
    "earlier reasoning",
    r"encrypted|reasoning_(content|details)|messages.*\breasoning\b",
)
ALL_TURNS = Feature("reasoning from before a user's turn", r"all_turns|reasoning\.context")

LEVELS: tuple[ReasoningEffort, ...] = get_args(ReasoningEffort)


def effort_level(level: ReasoningEffort) -> Feature:
    return Feature(f"effort {level}", rf"^(?=.*(effort|think|reasoning))(?=.*\b{level}\b)")


def thinking_type(kind: str) -> Feature:
    return Feature(f"thinking {kind}", rf"^(?=.*thinking)(?=.*{kind})|support thinking")


def nearest_levels(level: ReasoningEffort) -> list[ReasoningEffort]:
    """From `level` outwards. Asking to think a little never becomes not thinking."""
    wanted = LEVELS.index(level)
    others = sorted(LEVELS[1:], key=lambda other: abs(LEVELS.index(other) - wanted))
    return [level, *(other for other in others if other != level)]
