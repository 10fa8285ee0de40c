"""Counts the nearly right programs that the search finishes when they are its start programs.

    python benchmarks/starts.py [--verbose]

The programs in start_programs.txt are model-written, for study tasks, and each is spoiled once.
A task is solved when one of the two attempts is right for every test input. A spoiled program can
be right there by luck, so it counts as finished only if the best program also fits every example.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import arcfast
import numpy as np

PROGRAMS = Path(__file__).parent / "start_programs.txt"


class Outcome(NamedTuple):
    kind: str
    solved_without: bool
    solved_with: bool
    finished: bool


def read_programs():
    for entry in PROGRAMS.read_text().split("\n### ")[1:]:
        heading, source = entry.split("\n", 1)
        yield *heading.split(), source


def solved(result):
    return all(
        any(np.array_equal(attempt, answer) for attempt in attempts)
        for attempts, answer in zip(result.attempts, result.answers, strict=True)
    )


def measure(name, kind, source):
    (task,) = arcfast.load_tasks(name)
    alone, started = arcfast.solve(task), arcfast.solve(task, start=[source])
    return Outcome(kind, solved(alone), solved(started), solved(started) and started.fits)


def summary(label, outcomes):
    _, without, started, finished = zip(*outcomes, strict=True)
    return f"{label:<30}{len(outcomes):>9}{sum(without):>10}{sum(started):>12}{sum(finished):>10}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--verbose", action="store_true", help="list each program")
    verbose = parser.parse_args().verbose
    print(f"{'spoiled':<30}{'programs':>9}{'no start':>10}{'with start':>12}{'finished':>10}")
    outcomes = []
    for name, kind, source in read_programs():
        outcomes.append(measure(name, kind, source))
        if verbose:
            print(summary(f"{name} {kind}", outcomes[-1:]), flush=True)
    for kind in sorted({outcome.kind for outcome in outcomes}):
        print(summary(kind, [outcome for outcome in outcomes if outcome.kind == kind]))
    print(summary("all", outcomes))


if __name__ == "__main__":
    main()
