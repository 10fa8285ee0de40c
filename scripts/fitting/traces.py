"""What one search did, with each of its answers marked once it is over."""

import math

import numpy as np
from arcfast import Task, _core
from arcfast.search import WORK_PER_EFFORT


def trace(task: Task, effort: float) -> dict:
    inputs, outputs = zip(*task.examples, strict=True)
    work = int(effort * WORK_PER_EFFORT)
    found = _core.search(inputs, outputs, task.test_inputs, [], work, math.inf, set(), traced=True)

    def marks(grids: list) -> list[bool]:
        return list(map(np.array_equal, grids, task.answers))

    traced = found["trace"] | {"id": task.id, "work": found["work"]}
    for answer, details in zip(found["answers"], traced["answers"], strict=True):
        details["right"] = marks(answer["grids"][len(inputs) :])
        details["predictions"] = [
            hash(str(grid is None or grid.tolist())) for grid in answer["grids"][len(inputs) :]
        ]
    attempts = list({program for belief in traced["beliefs"] for program in belief["attempts"]})
    right = dict(
        zip(attempts, map(marks, _core.run_programs(attempts, task.test_inputs, 1)), strict=True)
    )
    for belief in traced["beliefs"]:
        belief["score"] = np.any([right[each] for each in belief.pop("attempts")], axis=0).mean()
    return traced
