"""Reads what a model says in words: rules, ratings and verdicts."""

import math
import re
from typing import Literal

from arcfast.models import Reply
from arcfast.models.messages import Finish
from arcfast.models.text_calls import THINKING_BEGINS, THINKING_ENDS
from arcfast.solver.roles import Verdict

Cause = Finish | Literal["empty", "no_code", "syntax_error", "no_transform", "unreadable"]

LONGEST_NOTE = 2000  # characters of a model's prose that are kept, and so shown again
_RATINGS = ("coverage", "application", "consistency")

_ITEM = re.compile(r"^ ?[#*]* ?\**(?:(?:rule|hypothesis) )?\d+\** ?[.):]\**", re.I | re.M)
_DECORATION = r"[ \t*_`\"']{0,8}"


class Unusable(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


def without_thinking(reply: Reply) -> str:
    """The text without its thinking, whose opening tag some chat templates swallow."""
    text = THINKING_ENDS.split(reply.text.replace("\r\n", "\n"))[-1]
    return THINKING_BEGINS.split(text)[0].strip("\n")


def read_note(reply: Reply) -> str:
    if not (text := without_thinking(reply).strip()):
        raise Unusable("empty")
    return text[-LONGEST_NOTE:]


def read_hypotheses(reply: Reply, count: int, shortest: int) -> list[str]:
    """The entries of a numbered list, or else the whole reply as one."""
    whole = read_note(reply)
    entries = [entry.strip()[:LONGEST_NOTE] for entry in _ITEM.split(without_thinking(reply))[1:]]
    entries = list(filter(None, entries))
    return ([entry for entry in entries if len(entry) >= shortest] or entries or [whole])[-count:]


def read_transfer(reply: Reply) -> float:
    """The product of the three ratings; of each, the last that is given."""
    text, ratings = without_thinking(reply), []
    for name in _RATINGS:
        found = _labelled(text, name, r"(\d*\.?\d+) ?(%|/ ?[1-9]\d*)?")
        if not found:
            raise Unusable("unreadable")
        scale = float((found[2] or "1").replace("%", "100").lstrip("/"))
        ratings.append(float(found[1]) / scale)
    if not all(rating <= 1 for rating in ratings):
        raise Unusable("unreadable")
    return math.prod(ratings)


def read_verdict(reply: Reply, words: tuple[str, str]) -> Verdict:
    """The last `Verdict:` line, with the reply as its reasons."""
    found = _labelled(without_thinking(reply), "verdict", rf"({'|'.join(words)})\b")
    if not found:
        raise Unusable("unreadable")
    return Verdict(found[1].lower(), read_note(reply))


def _labelled(text: str, label: str, value: str) -> re.Match[str] | None:
    pattern = rf"{label}{_DECORATION}[:=]{_DECORATION}\n?{_DECORATION}{value}"
    return next(reversed(list(re.finditer(pattern, text, re.I))), None)
