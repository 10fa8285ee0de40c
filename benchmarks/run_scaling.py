"""How `arcfast solve` scales with the number of tasks and of cores.

    python benchmarks/run_scaling.py [tasks] [cores]

Times the whole command, and exits with 1 if a task costs more time or memory in a large run than
in a small one, or if a second core gains too little.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from command import solve, source

LEAST_SPEED_UP = 1.8
NEXT_TO_NO_EFFORT = "search.effort = 1e-6"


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
    """Gives the search next to no budget, so that what is measured is the run's own overhead.

    The best of three counts.
    """
    each = []
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            write_tasks(path := Path(folder, "tasks.json"), count)
            (config := Path(folder, "brief.toml")).write_text(NEXT_TO_NO_EFFORT)
            cost = min(solve(path, "--config", config, "--out", Path(folder, n)) for n in "123")
        wall, cpu, peak = (total / count for total in cost)
        print(
            f"{count:6,} tasks, each: {wall * 1e3:.2f} ms, {cpu * 1e3:.2f} CPU ms, {peak:.0f} KiB"
        )
        each.append((wall, peak))
    return all(large <= small for small, large in zip(*each, strict=True))


def cores() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        one, two = (
            solve(source("study-arc1", 100), "--jobs", jobs, "--out", Path(folder, jobs)).seconds
            for jobs in "12"
        )
    print(f"one core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f}x")
    return one / two >= LEAST_SPEED_UP


if __name__ == "__main__":
    cases = {"tasks": tasks, "cores": cores}
    passed = [cases[name]() for name in sys.argv[1:] or cases]
    sys.exit(not all(passed))
