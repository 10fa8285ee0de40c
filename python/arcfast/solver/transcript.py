"""Conversations as the journal holds them, and as a report shows them.

A conversation's first reply has the key `STEP/N`, its later ones `STEP/N/TURN`, and the cells that
a reply ran `STEP/N/TURN/CELL`.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arcfast.solver.protocols import Entry
from arcfast.tasks import Grid


class Cell(NamedTuple):
    code: str
    output: str
    pictures: list[Grid]


class Turn(NamedTuple):
    said: str  # to the model, beside its cells' output; the whole prompt where a context begins
    thinking: str
    text: str
    finish: str
    model: str
    cells: list[Cell]


def turn_key(conversation: str, turn: int) -> str:
    return f"{conversation}/{turn}" if turn else conversation


def cell_key(conversation: str, turn: int, cell: int) -> str:
    return f"{conversation}/{turn}/{cell}"


def conversations(entries: Mapping[str, Entry]) -> dict[str, list[Turn]]:
    """By the keys that `Candidate.exchange` holds, from entries in the order of their writing."""
    found: dict[str, list[Turn]] = {}
    for key, entry in entries.items():
        if entry.kind not in ("reply", "cell"):
            continue
        turns, fields = found.setdefault("/".join(key.split("/")[:2]), []), json.loads(entry.reply)
        if entry.kind == "reply":
            names = ("thinking", "text", "finish", "model")
            thinking, text, finish, model = (fields.get(name, "") for name in names)
            turns.append(Turn(entry.request, thinking, text, finish, model, []))
        else:
            pictures = [np.array(rows, np.uint8) for rows in fields["pictures"]]
            turns[-1].cells.append(Cell(entry.request, fields["output"], pictures))
    return found
