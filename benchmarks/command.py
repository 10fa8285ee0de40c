"""Runs `arcfast solve` as a user would, and measures the whole command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SPLITS = Path(__file__).parent / "splits"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_kib: int  # of the largest process


def source(name: str, first: int | None = None) -> str:
    """The TASKS argument for a split such as `check-arc1`; any other name is passed through."""
    split = SPLITS / f"{name}.txt"
    if not split.is_file():
        return name
    return f"{name[-4:]}/train:" + ",".join(split.read_text().split()[:first])


def solve(*arguments: object, python: str = sys.executable) -> Cost:
    command = [python, "-m", "arcfast", "solve", *map(str, arguments)]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
