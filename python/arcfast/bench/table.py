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

_COLUMNS = "Work", "Input", "Time for each", "Fastest peer", "Ratio", "Limit", "Share of it"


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
    """At least two significant digits, down to 0.1."""
    decimals = 2 if value < 0.995 else 1 if value < 9.95 else 0
    return f"{value:,.{decimals}f}"


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _fastest(case: Measurement, *, is_limit: bool) -> RivalTime | None:
    rivals = (rival for rival in case.rivals if rival.is_limit == is_limit)
    return min(rivals, key=lambda rival: rival.seconds, default=None)


def _case_row(case: Measurement) -> str:
    peer, limit = _fastest(case, is_limit=False), _fastest(case, is_limit=True)
    ratio = (peer.name, f"{_figure(peer.ratio)}x") if peer else ("", "")
    share = (limit.name, f"{limit.ratio:.0%}") if limit else ("", "")
    return _row((case.work, case.data, short_time(case.seconds), *ratio, *share))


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
        replace(worst, work=f"The worst of them: {worst.part}"),
    )


def lines(measurements: Iterable[Measurement]) -> Iterator[str]:
    """Yields each row as soon as the measurements have completed it."""
    yield _row(_COLUMNS) + "\n" + "|---" * len(_COLUMNS) + "|"
    for _, group in groupby(measurements, lambda case: (case.work, case.data)):
        cases = list(group)
        yield from map(_case_row, _summaries(cases) if cases[0].part else cases)
