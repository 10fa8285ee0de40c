"""The data behind one task's page, cut down to the size that it may have."""

import math
import os
import sys
import zlib
from base64 import b64encode
from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

from arcfast.report.drawn_pairs import DrawnPairs, drawn_pairs
from arcfast.report.html.lineage import Lineage
from arcfast.report.html.steps import step_drawings
from arcfast.runs.storage.records import to_json
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView
from arcfast.solver.transcript import Turn

T = TypeVar("T")
_StoredCandidate: TypeAlias = dict[str, Any]  # its row and its details, as they are stored

MOST_CANDIDATES = 2000  # a larger tree is of no use to the eye
_BYTES_A_CANDIDATE = 500  # packed, without its model call
_POINTS_A_CANDIDATE = 8  # on the charts, where a point costs a few bytes
_SHORTEST_TEXT = 500  # characters that no text is cut below
_LONGEST_BARE_PROGRAM = 4000  # shown only where the candidates are missing
_SHRINK_MARGIN = 0.9  # a page that is too large is cut to this share of its limit, to end sooner
_COMPRESSION = 2  # about how many characters of text pack into a byte


def packed(document: object) -> str:
    """JSON in zlib in base 64: small, and with no character that means anything in HTML."""
    return b64encode(zlib.compress(to_json(document).encode(), level=4)).decode()


def basic_page(view: TaskView, drawn: DrawnPairs | None = None) -> dict[str, Any]:
    """The least that a page holds: the grids, the predictions and the best program."""
    task = view.task
    examples, tests = drawn or drawn_pairs(task)
    shown = len(tests)  # always the first ones
    predictions = [[(p.grid, p.probability, p.author) for p in r] for r in view.predictions[:shown]]
    return {
        "examples": [task.examples[index] for index in examples],
        "exampleNumbers": [index + 1 for index in examples],
        "totalExamples": len(task.examples),
        "tests": task.test_inputs[:shown],
        "totalTests": len(task.test_inputs),
        "answers": task.answers[:shown],
        "predictions": predictions or [[[grid] for grid in pair] for pair in view.attempts[:shown]],
        "program": _clipped("".join(view.programs[:1]), _LONGEST_BARE_PROGRAM),
        "why": view.why,
        "components": view.search_components,
        "warnings": [_clipped(warning, _SHORTEST_TEXT) for warning in view.warnings],
    }


class TaskPage:
    def __init__(self, run: RunView, view: TaskView) -> None:
        self._run, self._view = run, view
        self.lineage = Lineage(run.candidate_rows(view.task.id))
        self._conversations = run.conversations(view.task.id)
        self._paths = run.paths(view.task.id)

    def pack(self, max_bytes: float) -> str:
        """To keep within `max_bytes`, drops the least interesting candidates, then cuts texts."""
        # A call packs to about the length of its replies. A close guess saves packing twice.
        replied = sum(len(turn.text) for turns in self._conversations.values() for turn in turns)
        each = _BYTES_A_CANDIDATE + replied / (len(self._conversations) or 1)
        count = max(1, int(min(MOST_CANDIDATES, max_bytes / each)))
        candidates = self._by_interest(count)
        drawn = drawn_pairs(self._view.task, candidates[0]["pair_accuracy"] if candidates else ())
        fixed = basic_page(self._view, drawn) | {"steps": self._steps(candidates[:1], drawn)}
        longest = int(min(sys.maxsize, max(_SHORTEST_TEXT, _COMPRESSION * max_bytes)))
        while True:
            text = packed(fixed | {"search": self._search(candidates, drawn, count, longest)})
            if len(text) <= max_bytes or (count == 1 and longest == _SHORTEST_TEXT):
                return text
            scale = _SHRINK_MARGIN * max_bytes / len(text)
            if count > 1:
                count = max(
                    1, int(scale * min(count, max(len(candidates), len(self._conversations))))
                )
            else:
                longest = max(_SHORTEST_TEXT, int(scale * longest / _COMPRESSION))

    def _by_interest(self, count: int) -> list[_StoredCandidate]:
        view = self._view
        authors = (one.author for ranked in view.predictions for one in ranked)
        order = self.lineage.by_interest([*view.chosen, *authors])[:count]
        found = {c["id"]: c for c in self._run.candidate_details(view.task.id, set(order))}
        return [found[n] | self.lineage.rows[n]._asdict() for n in order if n in found]

    def _steps(self, best: Sequence[_StoredCandidate], drawn: DrawnPairs) -> object:
        """On the first example, the first that the program misses, and the first test input."""
        if not best:
            return []
        task = self._view.task
        missed = [index for index in drawn.examples if best[0]["pair_accuracy"][index] < 1]
        grids = {f"Example {index + 1}": task.examples[index].input for index in [0, *missed[:1]]}
        return step_drawings(best[0]["source"], grids | {"Test 1": task.test_inputs[0]})

    def _search(
        self, candidates: Sequence[_StoredCandidate], drawn: DrawnPairs, count: int, longest: int
    ) -> object:
        """The first `count` candidates, with no text longer than `longest` characters."""
        shown = {candidate["id"]: candidate for candidate in candidates[:count]}
        rows, points = list(self.lineage.rows.values()), _POINTS_A_CANDIDATE * count
        steps = points // max(1, len(self._paths))
        return {
            "total": len(rows),
            "best": next(iter(shown), None),
            "chosen": self._view.chosen,
            "candidates": [
                _candidate(shown[n], drawn, longest)
                | {"parents": self.lineage.parents(n), "links": self.lineage.links(n, shown)}
                for n in sorted(shown)
            ],
            "improvements": [
                (round(r.seconds, 4), round(r.fitness, 4)) for r in self.lineage.improvements
            ],
            "cloud": [(round(r.seconds, 4), round(r.fitness, 3)) for r in _thinned(rows, points)],
            "waypoints": sum(map(len, self._paths)),
            "paths": [
                [(number, round(x, 4), round(y, 4)) for number, x, y in _thinned(path, steps)]
                for path in self._paths
            ],
        } | self._calls(shown, count, longest)

    def _calls(
        self, shown: dict[int, _StoredCandidate], count: int, longest: int
    ) -> dict[str, object]:
        """The calls behind the shown candidates, and the latest others. Prompts share a prefix."""
        if not self._conversations:
            return {"totalCalls": 0, "calls": []}
        wanted = [c["exchange"] for c in shown.values() if c["exchange"] in self._conversations]
        kept = set(list(dict.fromkeys([*wanted, *reversed(list(self._conversations))]))[:count])
        conversations = {key: turns for key, turns in self._conversations.items() if key in kept}
        prefix = os.path.commonprefix([turns[0].said for turns in conversations.values()])  # noqa: RUF071
        return {
            "totalCalls": len(self._conversations),
            "promptPrefix": _clipped(prefix, longest),
            "calls": [
                {
                    "key": key,
                    "turns": [
                        _turn(turn, longest)
                        for turn in (first._replace(said=first.said[len(prefix) :]), *later)
                    ],
                }
                for key, (first, *later) in conversations.items()
            ],
        }


def _candidate(candidate: _StoredCandidate, drawn: DrawnPairs, longest: int) -> dict[str, object]:
    outputs, errors = candidate["outputs"], candidate["errors"]
    places = [*drawn.examples, *(len(outputs) + index for index in drawn.tests)]
    return {
        **{name: candidate[name] for name in ("id", "step", "origin", "exchange")},
        **{
            name: _clipped(candidate[name], longest) for name in ("source", "explanation", "change")
        },
        "fits": bool(candidate["fits"]),
        "outputs": [outputs[index] for index in drawn.examples],
        "predictions": candidate["predictions"][: len(drawn.tests)],
        "errors": [errors[place] and _clipped(errors[place], longest) for place in places],
        "seconds": round(candidate["seconds"], 4),
        "fitness": round(candidate["fitness"], 4),
        "scores": {k: round(v, 3) for k, v in candidate["scores"].items() if math.isfinite(v)},
    }


def _turn(turn: Turn, longest: int) -> object:
    return {
        "model": turn.model,
        "finish": turn.finish,
        **{name: _clipped(getattr(turn, name), longest) for name in ("said", "thinking", "text")},
        "cells": [
            {
                "code": _clipped(code, longest),
                "output": _clipped(output, longest),
                "pictures": grids,
            }
            for code, output, grids in turn.cells
        ],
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
