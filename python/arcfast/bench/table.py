"""Measurements as the rows of a Markdown table."""

import os
import platform
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import geometric_mean

import numpy as np

import arcfast
from arcfast import kernels
from arcfast.bench.timing import Measurement, RivalTime
from arcfast.text import short_time

_COLUMNS = "Work", "Input", "arcfast, each", "Peer", "Its time", "Ratio", "Limit", "Share of it"


def machine() -> dict[str, object]:
    return {
        "arcfast": arcfast.__version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "processor": platform.machine(),
        "cores": os.cpu_count(),
        "vector_bytes": kernels.VECTOR_BYTES,
    }


def _figure(value: float) -> str:
    return f"{value:,.{(value < 10) + (value < 1)}f}"


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _peer_cells(peer: RivalTime | None) -> tuple[str, ...]:
    return (peer.name, short_time(peer.seconds), f"{_figure(peer.ratio)}x") if peer else ("",) * 3


def _case_rows(case: Measurement) -> Iterator[tuple[str, ...]]:
    """The fastest peer and the limit, then a row for each other peer."""
    peers = sorted((r for r in case.rivals if not r.is_limit), key=lambda peer: peer.seconds)
    limit = next((rival for rival in case.rivals if rival.is_limit), None)
    share = (limit.name, f"{limit.ratio:.0%}") if limit else ("", "")
    fastest = _peer_cells(next(iter(peers), None))
    yield case.work, case.data, short_time(case.seconds), *fastest, *share
    for peer in peers[1:]:
        yield "", "", "", *_peer_cells(peer), "", ""


def _summaries(parts: Sequence[Measurement]) -> tuple[Measurement, Measurement]:
    """The geometric mean of parts that have the same rivals, and the part that gains least."""
    seconds = geometric_mean(part.seconds for part in parts)
    rivals = []
    for same in zip(*(part.rivals for part in parts), strict=True):
        mean = geometric_mean(rival.seconds for rival in same)
        rivals.append(replace(same[0], seconds=mean, ratio=mean / seconds))
    worst = min(parts, key=lambda part: min(r.ratio for r in part.rivals if not r.is_limit))
    return (
        replace(worst, seconds=seconds, rivals=rivals),
        replace(worst, work="", data=f"worst: {worst.part}"),
    )


def lines(measurements: Iterable[Measurement]) -> Iterator[str]:
    """Yields each row as soon as the measurements have completed it."""
    yield _row(_COLUMNS) + "\n" + "|---" * len(_COLUMNS) + "|"
    for _, group in groupby(measurements, lambda case: (case.work, case.data)):
        cases = list(group)
        for case in _summaries(cases) if cases[0].part else cases:
            yield from map(_row, _case_rows(case))
