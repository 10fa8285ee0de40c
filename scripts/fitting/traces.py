"""What one search did, with each of its answers marked once it is over."""

import math

import numpy as np
from arcfast import Task, _core
from arcfast.search import WORK_PER_EFFORT


def trace(task: Task, effort: float) -> dict:
    inputs, outputs = zip(*task.examples, strict=True)
    work = int(effort * WORK_PER_EFFORT)
    found = _core.search(inputs, outputs, task.test_inputs, [], work, math.inf, set(), traced=True)
    traced = found["trace"]
    for answer, details in zip(found["answers"], traced["answers"], strict=True):
        details["right"] = list(map(np.array_equal, answer["grids"][len(inputs) :], task.answers))
    return traced
