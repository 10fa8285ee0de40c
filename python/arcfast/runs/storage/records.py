"""Tasks, candidates and results as the store keeps them. Workers do the packing of results."""

import json
import zlib
from collections.abc import Container, Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from arcfast.solver.candidate import Candidate
from arcfast.solver.result import Prediction, Result
from arcfast.tasks import Example, Grid, Puzzle, Task
from arcfast.tasks.submission import attempts_json
from arcfast.text import storable

# Totals over the table `charges`: calls, input tokens, output tokens and dollars.
SPEND_COLUMNS = (
    "count(*), ifnull(sum(input_tokens), 0), ifnull(sum(output_tokens), 0), total(dollars)"
)

_TO_DIGITS = bytes.maketrans(bytes(range(10)), b"0123456789")
_FROM_DIGITS = bytes.maketrans(b"0123456789", bytes(range(10)))
_GRID_FIELDS = ("outputs", "predictions")
_TUPLE_FIELDS = ("errors", "pair_fitness", "pair_accuracy")
_PLAIN_FIELDS = ("explanation", "change", "exchange", "penalty", "behaviour", "scores")


class CandidateRow(NamedTuple):
    id: int
    step: int
    seconds: float
    origin: str
    parents: str
    fitness: float
    fits: bool
    source: str


class Batch(NamedTuple):
    """Candidates that are stored together: a row for each, and the rest compressed as one."""

    rows: list[CandidateRow]
    details: bytes


class ResultRow(NamedTuple):
    stop_reason: str
    detail: str
    sure: bool
    fits: bool
    fitness: float
    accuracy: float
    evaluations: int
    calls: int
    seconds: float
    cpu_seconds: float
    attempts: str
    programs: str
    authors: str
    chosen: str
    paths: str
    ranking: str


class PackedResult(NamedTuple):
    row: ResultRow
    candidates: Batch
    warnings: Sequence[str] = ()


def _pack_grid(grid: Grid) -> tuple[int, str]:
    """Its width, and its cells as digits. The report's scripts read this form too."""
    return grid.shape[1], grid.tobytes().translate(_TO_DIGITS).decode()


def _unpack_grid(width: int, digits: str) -> Grid:
    cells = digits.encode().translate(_FROM_DIGITS)
    return np.ndarray((len(cells) // width, width), np.uint8, cells)


def _unpack_grids(packed: Iterable[Any]) -> tuple[Any, ...]:
    return tuple([grid and _unpack_grid(*grid) for grid in packed])


def _plain(value: Grid | np.generic) -> object:
    return _pack_grid(value) if isinstance(value, np.ndarray) else value.item()


to_json = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode


def pack_task(task: Task) -> str:
    return to_json([task.examples, task.test_inputs, task.answers])


def unpack_task(task_id: str, packed: str) -> Task:
    pairs, test_inputs, answers = json.loads(packed)
    examples = tuple(Example(*_unpack_grids(pair)) for pair in pairs)
    return Task(Puzzle(task_id, examples, _unpack_grids(test_inputs)), _unpack_grids(answers))


def pack_result(result: Result, cpu_seconds: float) -> PackedResult:
    row = ResultRow(
        stop_reason=result.stop_reason.value,
        detail=storable(result.detail),
        sure=bool(result.sure),
        fits=result.fits,
        fitness=result.best.fitness if result.best else 0.0,
        accuracy=fmean(result.best.pair_accuracy) if result.best else 0.0,
        evaluations=int(result.evaluations),
        calls=result.calls,
        seconds=result.seconds,
        cpu_seconds=cpu_seconds,
        attempts=attempts_json(result.attempts),
        programs=to_json([storable(source) for source in result.programs]),
        authors=to_json(result.authors),
        chosen=to_json(result.chosen),
        paths=to_json(result.paths),
        ranking=_pack_ranking(result),
    )
    return PackedResult(row, pack_candidates(result.candidates), result.warnings)


def _pack_ranking(result: Result) -> str:
    """Holds its own sources, so that it outlasts the candidates of a journal that restarts."""
    sources: dict[str | None, int] = {}
    predictions = [
        [
            (p.grid, p.probability, sources.setdefault(p.source, len(sources)), p.author)
            for p in ranked
        ]
        for ranked in result.predictions
    ]
    return to_json(
        {
            "predictions": predictions,
            "sources": [source and storable(source) for source in sources],
            "why": storable(result.why),
            "search_components": dict(result.search_components),
            "warnings": list(map(storable, result.warnings)),
        }
    )


def unpack_ranking(packed: str, *, with_authors: bool) -> dict[str, Any]:
    """Fields of a `Result`, by name; none for a result of format 1."""
    if not (fields := json.loads(packed)):
        return {}
    sources = fields.pop("sources")
    fields["predictions"] = [
        [
            Prediction(
                _unpack_grid(*grid), probability, sources[source], author if with_authors else None
            )
            for grid, probability, source, author in ranked
        ]
        for ranked in fields["predictions"]
    ]
    return dict(fields)


def pack_candidates(candidates: Sequence[Candidate]) -> Batch:
    rows = [
        CandidateRow(
            c.id,
            c.step,
            c.seconds,
            c.origin,
            to_json(c.parents),
            c.fitness,
            c.fits,
            storable(c.source),
        )
        for c in candidates
    ]
    columns = {
        name: [getattr(candidate, name) for candidate in candidates]
        for name in ("id", *_GRID_FIELDS, *_TUPLE_FIELDS, *_PLAIN_FIELDS)
    }
    return Batch(rows, zlib.compress(to_json(columns).encode(), level=1))


def unpack_details(batch: bytes, wanted: Container[int] | None) -> list[dict[str, Any]]:
    """Fields of each wanted candidate, by name, with its grids still packed."""
    columns = json.loads(zlib.decompress(batch))
    return [
        {name: column[index] for name, column in columns.items()}
        for index, number in enumerate(columns["id"])
        if wanted is None or number in wanted
    ]


def unpack_candidate(row: CandidateRow, details: dict[str, Any]) -> Candidate:
    """Its program is Python source."""
    details |= {name: _unpack_grids(details[name]) for name in _GRID_FIELDS}
    details |= {name: tuple(details[name]) for name in _TUPLE_FIELDS}
    parents = tuple(json.loads(row.parents))
    return Candidate(row.source, row.origin, parents, step=row.step, seconds=row.seconds, **details)
