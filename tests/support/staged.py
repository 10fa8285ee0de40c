"""Runs with chosen outcomes, written through the real store."""

from dataclasses import replace

import numpy as np
from arcfast.runs.run import open_run
from arcfast.runs.storage.records import pack_result
from arcfast.solver import Candidate, Result, StopReason, load_settings
from arcfast.solver.candidate import by_merit
from arcfast.solver.ranking import predict, votes_by_rank
from arcfast.tasks import Task

from tests.support.command import make_task


def mirror_tasks(count, tests=1):
    """Tasks t0, t1... that `np.fliplr` solves."""
    return [Task.from_dict(make_task(seed, tests=tests), f"t{seed}") for seed in range(count)]


def candidate(task, rule, test_rule=None, **fields):
    """What `rule` does on the task. A rule that gives None has failed."""
    outputs = tuple(rule(example.input) for example in task.examples)
    predictions = tuple(map(test_rule or rule, task.test_inputs))
    ran = all(output is not None for output in outputs)
    accuracy = tuple(
        float(np.mean(made == target)) if np.shape(made) == target.shape else 0.0
        for made, (_, target) in zip(outputs, task.examples, strict=True)
    )
    defaults = {
        "program": "def transform(grid):\n    return grid\n",
        "origin": "search",
        "id": 0,
        "step": 0,
        "seconds": 0.1,
        "errors": tuple("ZeroDivisionError" if g is None else None for g in outputs + predictions),
        "pair_fitness": tuple(0.5 + a / 2 for a in accuracy) if ran else accuracy,
        "pair_accuracy": accuracy,
        "penalty": 0.0,
        "behaviour": 0,
    }
    return Candidate(outputs=outputs, predictions=predictions, **defaults | fields)


def result(task, candidates, **fields):
    ranked = by_merit(candidates)
    predictions = predict(task.puzzle, ranked, votes_by_rank(task.puzzle, ranked))
    named = {attempt.author for ranking in predictions for attempt in ranking[:2]}
    defaults = {
        "chosen": [c.id for c in ranked if c is ranked[0] or c.id in named],
        "stop_reason": StopReason.EXHAUSTED,
        "sure": False,
        "paths": [],
        "evaluations": 10,
        "calls": 0,
        "seconds": 0.5,
    }
    return Result(task.id, predictions, candidates, **defaults | fields)


def stage_run(folder, tasks, results, **settings):
    """Each result took 2 CPU seconds. A task without one is still waiting."""
    with open_run(folder, tasks, load_settings(**settings), ["tasks.json"]) as run:
        for one in results:
            run.record(one.task_id, pack_result(one, cpu_seconds=2.0))
    return folder


def spoil(grid):
    """The mirror image with one wrong cell, at the top left."""
    made = np.fliplr(grid).copy()
    made[0, 0] = (made[0, 0] + 1) % 10
    return made


def stage_every_verdict(folder):
    """Tasks t0 to t8, in the order of `Verdict` but with two errors."""
    tasks = mirror_tasks(9, tests=2)
    tasks[2] = replace(tasks[2], answers=(None, None))
    lucky = tasks[1].test_inputs[0]
    rules = [
        (np.fliplr,),
        (np.fliplr, lambda grid: np.fliplr(grid) if grid is lucky else spoil(grid)),
        (np.fliplr,),
        (np.fliplr, spoil),
        (spoil,),
        (np.transpose,),
        (lambda grid: None,),
    ]
    results = [
        result(task, [candidate(task, *rule)], seconds=number + 1.0)
        for number, (task, rule) in enumerate(zip(tasks, rules, strict=False))
    ]
    stage_run(folder, tasks, results)
    with open_run(folder, tasks, load_settings()) as run:
        run.record_failure("t7", "its worker crashed")
    return folder
