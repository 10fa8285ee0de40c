"""Runs the real `arcfast` command, and makes small tasks for it."""

import json
import subprocess
import sys
import time

import numpy as np
import psutil

ARCFAST = [sys.executable, "-m", "arcfast"]


def start(*arguments, **options):
    return subprocess.Popen(
        [*ARCFAST, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def arcfast(*arguments, status=0, **options):
    """Runs to the end, and checks the exit status and that no traceback reached the user."""
    done = subprocess.run(
        [*ARCFAST, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def wait_until(condition, seconds=60):
    ends = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < ends, "timed out"
        time.sleep(0.01)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def make_task(seed, rule=np.fliplr, tests=1):
    """A task in the file format, with answers."""
    grids = np.random.default_rng(seed).integers(0, 10, (3 + tests, 4, 5))
    pairs = [{"input": grid.tolist(), "output": rule(grid).tolist()} for grid in grids]
    return {"train": pairs[:3], "test": pairs[3:]}


def noise(grid):
    """A rule that no search finds."""
    return np.random.default_rng(grid.ravel()).integers(0, 10, grid.shape)


def write_json(path, document):
    path.write_text(json.dumps(document))
    return path


def write_tasks(path, count, rule=np.fliplr):
    """A Kaggle-style file of tasks t0, t1..., every second one with two test inputs."""
    return write_json(path, {f"t{i}": make_task(i, rule, tests=1 + i % 2) for i in range(count)})
