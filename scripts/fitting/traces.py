"""What one search did, with each of its answers marked once it is over."""

import math
from collections.abc import Iterable

import numpy as np
from arcfast import Task, _core
from arcfast.search import WORK_PER_EFFORT

MISS_BITS = 20  # against an answer that is right though it does not fit the examples


def trace(task: Task, effort: float) -> dict:
    inputs, outputs = zip(*task.examples, strict=True)
    work = int(effort * WORK_PER_EFFORT)
    found = _core.search(inputs, outputs, task.test_inputs, [], work, math.inf, set(), traced=True)
    traced = found["trace"] | {"task": task.content_hash()}
    for answer, details in zip(found["answers"], traced["answers"], strict=True):
        details["right"] = list(map(np.array_equal, answer["grids"][len(inputs) :], task.answers))
    traced["subjects"] = traced["subjects"](needed_iterations(traced))
    return traced


def first_right(trace: dict) -> dict | None:
    return next((answer for answer in trace["answers"] if all(answer["right"])), None)


def shortest_for_each_task(traces: Iterable[dict]) -> dict[str, dict]:
    """Of several searches of one task, the first of those with the shortest right answer."""

    def length(trace: dict) -> float:
        answer = first_right(trace)
        features = answer["features"] if answer else {}
        return features.get("rank: length", math.inf) + MISS_BITS * features.get("rank: misses", 0)

    return {trace["task"]: trace for trace in sorted(traces, key=length)[::-1]}


def needed_iterations(trace: dict) -> set[int]:
    """The iterations without which the right answer would not have been found."""
    answer = first_right(trace)
    chain, iteration = set(), answer["iteration"] if answer else -1
    while iteration >= 0:
        chain.add(iteration)
        iteration = trace["iterations"][iteration]["after"]
    return chain
