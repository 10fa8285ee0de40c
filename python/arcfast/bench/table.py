"""Measurements as the rows of a Markdown table."""

import os
import platform
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import geometric_mean

import numpy as np

import arcfast
from arcfast import kernels
from arcfast.bench.timing import Measurement
from arcfast.text import short_time

HEADER = (
    "| Work | Input | arcfast, each | Beside | Its time | Ratio | Target |\n" + "|---" * 7 + "|"
)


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


def _verdict(wanted: str, met: bool) -> str:
    return f"{wanted}: {'met' if met else 'missed'}"


def _ratio_cells(ratio: float, target: float | None) -> tuple[str, str]:
    return f"{_figure(ratio)}x", _verdict(f"{target:g}x", ratio >= target) if target else ""


def _case_rows(case: Measurement) -> Iterator[tuple[str, ...]]:
    first = case.work, case.data, short_time(case.seconds)
    if not case.rivals:
        limit = case.limit
        yield (
            *first,
            "",
            "",
            "",
            _verdict(short_time(limit), case.seconds <= limit) if limit else "",
        )
    for rival in case.rivals:
        yield (
            *first,
            rival.name,
            short_time(rival.seconds),
            *_ratio_cells(rival.ratio, rival.target),
        )
        first = "", "", ""


def _summary_rows(parts: Sequence[Measurement]) -> Iterator[tuple[str, ...]]:
    """Each part counts against its fastest rival."""
    best = [(part, min(part.rivals, key=lambda rival: rival.ratio)) for part in parts]
    ours = geometric_mean(part.seconds for part in parts)
    theirs = geometric_mean(rival.seconds for _, rival in best)
    worst, rival = min(best, key=lambda pair: pair[1].ratio)
    yield (
        *(worst.work, worst.data, short_time(ours), f"{rival.name}, geometric mean"),
        *(short_time(theirs), *_ratio_cells(theirs / ours, worst.mean_target)),
    )
    yield (
        *("", f"worst: {worst.part}", short_time(worst.seconds), rival.name),
        *(short_time(rival.seconds), *_ratio_cells(rival.ratio, rival.target)),
    )


def lines(measurements: Iterable[Measurement]) -> Iterator[str]:
    """Yields each row as soon as the measurements have completed it."""
    yield HEADER
    for _, group in groupby(measurements, lambda case: (case.work, case.data)):
        cases = list(group)
        for cells in _summary_rows(cases) if cases[0].part else _case_rows(cases[0]):
            yield "| " + " | ".join(cells) + " |"
