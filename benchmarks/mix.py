"""Is a large budget better spent on the search alone, or in part on a swarm that it finishes?

    python benchmarks/mix.py SET... [--effort E] [--share S]

Where a search with the rest of the effort is not sure, the swarm gets a share of it, and starts
from the search's near misses. Each grid then has the better of its two odds. It prints totals only.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import arcfast
import numpy as np
from arcfast.solver import load_settings, solve_task
from arcfast.solver.ranking import grid_key, odds
from command import source

SEARCHES = 66  # one for each of 6 particles, at the start and after each of 10 moves
ROWS = ("the search alone", "the search with the rest", "the same, then the swarm")


def timed(task, start=None, **settings):
    began = time.process_time()
    result = solve_task(task.puzzle, load_settings(**settings), start=start)
    return result, time.process_time() - began


def score(task, *results):
    def is_right(test, answer):
        best = {}
        for predictions in (result.predictions[test] for result in results):
            weights = odds([each.probability for each in predictions])
            for each, weight in zip(predictions, weights, strict=True):
                best[grid_key(each.grid)] = max(best.get(grid_key(each.grid), 0), weight)
        return grid_key(answer) in sorted(best, key=best.get, reverse=True)[:2]

    return np.mean([is_right(*pair) for pair in enumerate(task.answers)])


def compare(task, effort, share):
    """The score and the seconds for each of ROWS."""
    brief, seconds = timed(task, strategy="search", search={"effort": (1 - share) * effort})
    first = score(task, brief), seconds
    if brief.stop_reason != "effort":
        return [first] * len(ROWS)
    whole, longer = timed(task, strategy="search", search={"effort": effort})
    misses = {str(each.id): each.program for each in brief.candidates if not each.fits}
    swarm, more = timed(task, misses, strategy="swarm", swarm={"finish": share * effort / SEARCHES})
    return [(score(task, whole), longer), first, (score(task, brief, swarm), seconds + more)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", metavar="SET")
    parser.add_argument("--effort", type=float, default=10 * load_settings().search.effort)
    parser.add_argument("--share", type=float, default=0.25)
    options = parser.parse_args()
    tasks = [task for name in options.sets for task in arcfast.load_tasks(source(name))]
    with ProcessPoolExecutor() as workers:
        rows = workers.map(partial(compare, effort=options.effort, share=options.share), tasks)
        for name, (right, seconds) in zip(ROWS, np.mean(list(rows), axis=0), strict=True):
            print(f"{name:28} {right:6.1%} of {len(tasks)} tasks, {seconds:.2f} CPU s a task")


if __name__ == "__main__":
    main()
