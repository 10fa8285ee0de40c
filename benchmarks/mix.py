"""Is time after the search better spent on more search, or on a swarm or evolution?

    python benchmarks/mix.py [effort] [evaluations]

On the `check` tasks of arc1/train, the swarm and evolution start from the search's near misses
wherever it is not sure. A fit of theirs becomes the second attempt.
"""

import sys
import time
from statistics import fmean

import arcfast
from arcfast.solver import Result, load_settings, solve_task
from arcfast.tasks import Attempts, Task, is_right
from command import source


def search(task: Task, effort: float) -> Result:
    return solve_task(task.puzzle, load_settings(strategy="search", search={"effort": effort}))


def follow(task: Task, searched: Result, strategy: str, evaluations: int) -> Attempts:
    if searched.sure:
        return searched.attempts
    settings = load_settings(strategy=strategy, native={"evaluations": evaluations})
    start = [candidate.program for candidate in searched.candidates if not candidate.fits]
    result = solve_task(task.puzzle, settings, start=start)
    if not result.fits:
        return searched.attempts
    pairs = zip(searched.attempts, result.attempts, strict=True)
    return [
        (old, other if (new.tolist() == old.tolist()) else new) for (old, other), (new, _) in pairs
    ]


def main(effort: float = 0.1, evaluations: float = 10_000) -> None:
    tasks = arcfast.load_tasks(source("check-arc1"))

    def report(name: str, attempts: list[Attempts], seconds: float) -> None:
        rights = (fmean(map(is_right, a, t.answers)) for a, t in zip(attempts, tasks, strict=True))
        print(f"{name:28} {fmean(rights):6.1%} {seconds / len(tasks):6.2f} CPU s", flush=True)

    for factor in (2, 1):
        started = time.process_time()
        searched = [search(task, factor * effort) for task in tasks]
        base = time.process_time() - started
        report(f"search, effort {factor * effort}", [result.attempts for result in searched], base)
    for strategy in ("swarm", "evolve"):
        started = time.process_time()
        attempts = [
            follow(task, result, strategy, int(evaluations))
            for task, result in zip(tasks, searched, strict=True)
        ]
        report(f"the same, then {strategy}", attempts, base + time.process_time() - started)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
