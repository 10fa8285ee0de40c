"""How much of a mutation prompt is a prefix that a server can cache.

    python benchmarks/shared_prefix.py

No model is called. Each task gets 8 mutation prompts, for made-up parents with 2,000 characters
of code and 600 of explanation. A parent has each example right one time in three; otherwise it
misses a scattered 30% of the cells that the example changes. Exits with 1 below the target.
"""

import os
import statistics
import sys

import arcfast
import numpy as np
from arcfast.optimize import Request
from arcfast.solver import Candidate, load_settings
from arcfast.solver.llm import prompts, proposer
from command import source

TARGET = 0.7


def attempt(example, random):
    before, after = example
    if random.random() < 1 / 3:
        return after
    otherwise = before if before.shape == after.shape else np.roll(after, 1)
    return np.where(random.random(after.shape) < 0.3, otherwise, after)


def parent(puzzle, number, random):
    outputs = tuple(attempt(example, random) for example in puzzle.examples)
    right = tuple(
        float((o == e.output).mean()) for o, e in zip(outputs, puzzle.examples, strict=True)
    )
    return Candidate(
        random.bytes(1000).hex(),
        "mutate",
        explanation=random.bytes(300).hex(),
        id=number,
        step=number,
        seconds=0,
        outputs=outputs,
        predictions=puzzle.test_inputs,
        errors=(None,) * (len(outputs) + len(puzzle.test_inputs)),
        pair_fitness=right,
        pair_accuracy=right,
        penalty=0,
        behaviour=number,
    )


def shares(puzzle, random):
    shared = prompts.shared(puzzle, load_settings(model="ollama:any", strategy="evolve"))
    requests = [Request("mutate", (parent(puzzle, n, random),), radical=n % 2) for n in range(8)]
    texts = [shared + prompts.question("mutate", proposer.values_for(puzzle, r)) for r in requests]
    prefix = len(os.path.commonprefix(texts))  # noqa: RUF071 (these are not paths)
    return [prefix / len(text) for text in texts]


def main():
    medians = []
    for name in "study-arc2", "arc2/eval":
        random, tasks = np.random.default_rng(0), arcfast.load_tasks(source(name))
        medians.append(statistics.median(s for task in tasks for s in shares(task.puzzle, random)))
        print(f"{name}: {medians[-1]:.1%} of the median prompt is shared ({len(tasks)} tasks)")
    sys.exit(min(medians) < TARGET)


if __name__ == "__main__":
    main()
