"""Loads 100,000 pairs from JSON Lines, beside `json.loads` with `np.array`.

python benchmarks/loading.py [PAIRS]
"""

import json
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
from arcfast import load_tasks

SIDES = {"3x3": (3, 3), "1 to 30 a side": (1, 30)}
PAIRS_A_TASK = 4
DISTINCT_TASKS = 500  # the rest repeat their grids, as writing takes longer than any reading


def write_tasks(path: Path, pairs: int, sides: tuple[int, int]) -> None:
    random = np.random.default_rng(0)
    bodies = []
    for _ in range(DISTINCT_TASKS):
        shape = random.integers(sides[0], sides[1] + 1, 2)
        grids = random.integers(0, 10, (PAIRS_A_TASK, 2, *shape)).tolist()
        made = [{"input": given, "output": wanted} for given, wanted in grids]
        bodies.append(json.dumps({"train": made[:-1], "test": made[-1:]})[1:])
    with path.open("w") as file:
        for index in range(pairs // PAIRS_A_TASK):
            file.write(f'{{"id": "{index}", {bodies[index % DISTINCT_TASKS]}\n')


def plainly(path: Path) -> list[list[np.ndarray]]:
    """Checks nothing."""
    with path.open() as file:
        return [
            [np.array(grid, np.uint8) for p in task["train"] + task["test"] for grid in p.values()]
            for task in map(json.loads, file)
        ]


def seconds(load: Callable[[Path], object], path: Path) -> float:
    started = time.perf_counter()
    load(path)
    return time.perf_counter() - started


def compare(name: str, path: Path) -> None:
    ours, theirs = (min(seconds(load, path) for _ in range(2)) for load in (load_tasks, plainly))
    tracemalloc.start()
    tasks = load_tasks(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    grids = [g for t in tasks for part in (*t.examples, t.test_inputs, t.answers) for g in part]
    cells = sum(grid.size for grid in grids)
    print(
        f"{name}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x; at most "
        f"{peak / 1e6:.0f} MB for {cells / 1e6:.1f} million cells, "
        f"{(peak - cells) / len(grids):.0f} bytes a grid beside them"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, sides in SIDES.items():
            path = Path(folder, "tasks.jsonl")
            write_tasks(path, int(sys.argv[1]) if sys.argv[1:] else 100_000, sides)
            compare(name, path)
