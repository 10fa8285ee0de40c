"""How `arcfast solve` scales with the number of tasks and of cores.

    python benchmarks/run_scaling.py [tasks] [cores]

Times the whole command, and exits with 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

SPLIT = Path(__file__).parent / "splits" / "study-arc1.txt"
LEAST_SPEED_UP = 1.8


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_kib: int  # of the largest process


def solve(*arguments: str) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        command = [sys.executable, "-m", "arcfast", "solve", *arguments, "--out", out]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def write_tasks(path: Path, count: int) -> None:
    random = np.random.default_rng(0)
    with path.open("w") as file:
        for index in range(count):
            grids = random.integers(0, 10, (4, 10, 10))
            pairs = [{"input": grid.tolist(), "output": grid[::-1].tolist()} for grid in grids]
            task = json.dumps({"train": pairs[:3], "test": pairs[3:]})
            file.write(f'{"," if index else "{"}"{index}": {task}')
        file.write("}")


def tasks() -> bool:
    """Gives the search next to no budget, so that what is measured is the run's own overhead."""
    each = []
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            write_tasks(path := Path(folder, "tasks.json"), count)
            (config := Path(folder, "brief.toml")).write_text("search.effort = 1e-6")
            cost = solve(str(path), "--config", str(config))
        wall, cpu, peak = (total / count for total in cost)
        print(
            f"{count:6,} tasks, each: {wall * 1e3:.2f} ms, {cpu * 1e3:.2f} CPU ms, {peak:.0f} KiB"
        )
        each.append((wall, peak))
    return all(large <= small for small, large in zip(*each, strict=True))


def cores() -> bool:
    source = "arc1/train:" + ",".join(SPLIT.read_text().split()[:40])
    one, two = (solve(source, "--jobs", jobs).seconds for jobs in "12")
    print(f"one core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f}x")
    return one / two >= LEAST_SPEED_UP


if __name__ == "__main__":
    cases = {"tasks": tasks, "cores": cores}
    met = [cases[name]() for name in sys.argv[1:] or cases]
    sys.exit(not all(met))
