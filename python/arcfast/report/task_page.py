"""The data behind one task's page, cut down to the room that it has."""

import json
import math
import os
import zlib
from base64 import b64encode
from collections.abc import Sequence
from statistics import fmean
from typing import Any, TypeVar

from arcfast.report.selection import Family
from arcfast.runs.records import to_json
from arcfast.runs.view import RunView, TaskView
from arcfast.solver import Candidate
from arcfast.solver.protocols import Entry

T = TypeVar("T")

_MOST_CANDIDATES = 2000  # a larger tree is of no use to the eye
_BYTES_A_CANDIDATE = 500  # packed, without its model call
_POINTS_A_CANDIDATE = 8  # on the charts, where a point costs a few bytes
_SHORTEST_TEXT = 500
_LONGEST_BARE_PROGRAM = 4000  # shown only where the candidates are missing


def packed(document: object) -> str:
    """JSON in zlib in base 64: small, and with no character that means anything in HTML."""
    return b64encode(zlib.compress(to_json(document).encode(), level=4)).decode()


def essentials(view: TaskView) -> dict[str, Any]:
    """The least that a page holds."""
    task = view.task
    return {
        "examples": task.examples,
        "tests": task.test_inputs,
        "answers": task.answers,
        "attempts": view.attempts,
        "program": _clipped("".join(view.programs[:1]), _LONGEST_BARE_PROGRAM),
    }


class TaskPage:
    def __init__(self, run: RunView, view: TaskView) -> None:
        self._run, self._view = run, view
        self.family = Family(run.candidate_rows(view.task.id))
        self._exchanges = run.exchanges(view.task.id)
        self._paths = run.paths(view.task.id)

    def pack(self, room: float) -> str:
        """Drops the least interesting candidates and calls until it fits, then shortens texts."""
        # A call packs to about the length of its reply. A close guess saves packing twice.
        each = _BYTES_A_CANDIDATE + fmean([len(e.reply) for e in self._exchanges.values()] or [0])
        count = max(1, int(min(_MOST_CANDIDATES, room / each)))
        order = self.family.by_interest(self._view.chosen)[:count]
        found = {c.id: c for c in self._run.candidates(self._view.task.id, set(order))}
        candidates = [found[number] for number in order if number in found]
        longest = int(min(2**31, max(_SHORTEST_TEXT, 2 * room)))
        while len(text := packed(self._document(candidates, count, longest))) > room:
            scale = 0.9 * room / len(text)
            if count > 1:
                count = max(1, int(scale * min(count, max(len(candidates), len(self._exchanges)))))
            elif longest > _SHORTEST_TEXT:
                longest = max(_SHORTEST_TEXT, int(scale * longest / 2))
            else:
                break
        return text

    def _document(self, candidates: Sequence[Candidate], count: int, longest: int) -> object:
        shown = {candidate.id: candidate for candidate in candidates[:count]}
        rows, points = list(self.family.rows.values()), _POINTS_A_CANDIDATE * count
        steps = points // max(1, len(self._paths))
        search = {
            "total": len(rows),
            "best": next(iter(shown), None),
            "chosen": self._view.chosen,
            "candidates": [self._candidate(shown[n], shown, longest) for n in sorted(shown)],
            "records": [(round(r.seconds, 4), round(r.fitness, 4)) for r in self.family.records],
            "cloud": [(round(r.seconds, 4), round(r.fitness, 3)) for r in _thinned(rows, points)],
            "waypoints": sum(map(len, self._paths)),
            "paths": [
                [(number, round(x, 4), round(y, 4)) for number, x, y in _thinned(path, steps)]
                for path in self._paths
            ],
        }
        return essentials(self._view) | {"search": search | self._calls(shown, count, longest)}

    def _candidate(self, candidate: Candidate, shown: dict[int, Candidate], longest: int) -> object:
        plain = ("id", "step", "origin", "fits", "exchange", "outputs", "predictions")
        texts = ("source", "explanation", "change")
        return {
            **{name: getattr(candidate, name) for name in plain},
            **{name: _clipped(getattr(candidate, name), longest) for name in texts},
            "errors": [error and _clipped(error, longest) for error in candidate.errors],
            "seconds": round(candidate.seconds, 4),
            "fitness": round(candidate.fitness, 4),
            "scores": {k: round(v, 3) for k, v in candidate.scores.items() if math.isfinite(v)},
            "parents": candidate.parents,
            "links": self.family.links(candidate.id, shown),
        }

    def _calls(self, shown: dict[int, Candidate], count: int, longest: int) -> dict[str, object]:
        """The calls behind the shown candidates, and the latest others. Prompts share a prefix."""
        wanted = [c.exchange for c in shown.values() if c.exchange in self._exchanges]
        kept = set(list(dict.fromkeys([*wanted, *reversed(list(self._exchanges))]))[:count])
        entries = {key: entry for key, entry in self._exchanges.items() if key in kept}
        prefix = os.path.commonprefix([entry.request for entry in entries.values()])  # noqa: RUF071
        return {
            "totalCalls": len(self._exchanges),
            "promptPrefix": _clipped(prefix, longest),
            "calls": [_call(key, entry, len(prefix), longest) for key, entry in entries.items()],
        }


def _call(key: str, entry: Entry, prefix: int, longest: int) -> object:
    reply = json.loads(entry.reply)
    return {
        "key": key,
        "model": reply["model"],
        "finish": reply["finish"],
        "prompt": _clipped(entry.request[prefix:], longest),
        "reply": _clipped(reply["text"], longest),
    }


def _clipped(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"


def _thinned(points: Sequence[T], most: int) -> Sequence[T]:
    """Evenly spaced, with the first and the last."""
    most = max(2, most)
    if len(points) <= most:
        return points
    return [points[index * (len(points) - 1) // (most - 1)] for index in range(most)]
