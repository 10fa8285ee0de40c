"""Where a command's time went: totals and percentiles by category, and the slowest programs."""

import hashlib
import sys
import threading
import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from arcfast import timing
from arcfast.report.profiling.trace import Trace
from arcfast.report.words import counted, one_line
from arcfast.text import short_time

_TITLES = {"model": "model wait", "sandbox": "sandbox overhead"}
_SLOWEST = 5  # how many programs the summary names


@contextmanager
def profiling(trace: Path, keep: Path | None = None) -> Iterator["Profile"]:
    """Records the block, and prints the summary even after an interrupt.

    The sources of the slowest programs are saved in the folder `keep`, if there is one.
    """
    profile = Profile(trace)
    try:
        with closing(profile), timing.recording(profile.add):
            yield profile
    finally:
        if keep:
            profile.save_slowest(keep)
        print(*profile.summary(), sep="\n", file=sys.stderr)


class Profile:
    def __init__(self, trace: Path) -> None:
        self._started = time.time()
        self._trace = Trace(trace, self._started)
        self._lock = threading.Lock()
        self._open = True
        self._seconds: defaultdict[str, array[float]] = defaultdict(lambda: array("f"))
        # A program goes by the hash of its source; only the slowest keep the source itself.
        self._names: dict[int, str] = {}
        self._totals: defaultdict[int, float] = defaultdict(float)
        self._runs: Counter[int] = Counter()
        self._slowest: dict[str, float] = {}

    def name(self, source: str, name: str) -> None:
        self._names.setdefault(hash(source), name)

    def add(self, span: timing.Span) -> None:
        with self._lock:
            if not self._open:
                return
            if span.category == "program":
                self._count_program(span.name, span.seconds)
                label = self._name_of(span.name)
            else:
                label = f"{span.category} {span.name}".rstrip()
            # Starting and forking have remedies of their own, and so rows of their own.
            row = label if span.category == "sandbox" else span.category
            self._seconds[row].append(span.own_seconds)
            self._trace.add(span, label)

    def close(self) -> None:
        with self._lock:
            self._open = False
            self._trace.close()

    def save_slowest(self, folder: Path) -> None:
        for source in self._slowest:
            folder.mkdir(exist_ok=True)
            path = folder / f"{self._name_of(source)}.py"
            path.write_text(source, encoding="utf-8", errors="backslashreplace")
            self._names[hash(source)] = str(path)

    def summary(self) -> Iterator[str]:
        yield f"\nProfile of {short_time(time.time() - self._started)}; threads and workers add up."
        yield _row("", "total", "share", "spans", "p50", "p90", "p99", "max")
        totals = {name: float(np.sum(each, dtype=float)) for name, each in self._seconds.items()}
        for category in sorted(totals, key=totals.__getitem__, reverse=True):
            seconds = self._seconds[category]
            yield _row(
                _TITLES.get(category, category),
                short_time(totals[category]),
                f"{totals[category] / (sum(totals.values()) or 1):.1%}",
                f"{len(seconds):,}",
                *map(short_time, np.percentile(seconds, (50, 90, 99, 100))),
            )
        if self._slowest:
            yield "Slowest programs:"
        for source in sorted(self._slowest, key=self._slowest.__getitem__, reverse=True):
            runs = counted(self._runs[hash(source)], "evaluation")
            name = one_line(self._name_of(source))
            yield f"{short_time(self._slowest[source]):>10} in {runs}  {name}"
        trace = self._trace
        part = f" (the first {trace.events:,} spans)" if trace.dropped else ""
        yield f"Trace for Perfetto{part}: {trace.path}"

    def _count_program(self, source: str, seconds: float) -> None:
        key, slowest = hash(source), self._slowest
        self._runs[key] += 1
        self._totals[key] += seconds
        slowest[source] = self._totals[key]
        if len(slowest) > _SLOWEST:
            del slowest[min(slowest, key=slowest.__getitem__)]

    def _name_of(self, source: str) -> str:
        name = self._names.get(hash(source))
        return name or hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()[:12]


def _row(title: str, *cells: str) -> str:
    return f"{title:16}" + "".join(f"{cell:>9}" for cell in cells)
