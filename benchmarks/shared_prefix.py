"""How much of a mutation prompt is a prefix that a server can cache, and what the rest is.

    python benchmarks/shared_prefix.py [SET]

No model is called. Each task of SET (by default `study-arc2`) gets 8 mutation prompts, for made-up
parents with 2,000 characters of code and 600 of explanation. A parent has each example right one
time in three; otherwise it misses a scattered 30% of the cells that the example changes.
"""

import argparse
import os

import arcfast
import numpy as np
from arcfast.optimize import Request
from arcfast.solver import Candidate, load_settings
from arcfast.solver.llm import prompts, proposer
from command import source

PROMPTS = 8
CODE, EXPLANATION = 2000, 600  # characters
RIGHT_EXAMPLES, MISSED_CELLS = 1 / 3, 0.3
PARTS = (
    "the prefix that a task's prompts share",
    "the parent's code and explanation",
    "its wrong cells and test outputs",
    "the closing instructions",
)


def made_up_output(example, random):
    before, after = example
    if random.random() < RIGHT_EXAMPLES:
        return after
    otherwise = before if before.shape == after.shape else np.roll(after, 1)
    return np.where(random.random(after.shape) < MISSED_CELLS, otherwise, after)


def made_up_parent(puzzle, number, random):
    outputs = tuple(made_up_output(example, random) for example in puzzle.examples)
    right = tuple(
        float((o == e.output).mean()) for o, e in zip(outputs, puzzle.examples, strict=True)
    )
    return Candidate(
        random.bytes(CODE // 2).hex(),
        "mutate",
        explanation=random.bytes(EXPLANATION // 2).hex(),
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


def characters(puzzle, random):
    """For each of a task's prompts, the length of each of PARTS."""
    shared = prompts.shared(puzzle, load_settings(model="ollama:any", strategy="evolve"))
    requests = [
        Request("mutate", (made_up_parent(puzzle, n, random),), radical=n % 2)
        for n in range(PROMPTS)
    ]
    texts = [shared + prompts.question("mutate", proposer.values_for(puzzle, r)) for r in requests]
    prefix = len(os.path.commonprefix(texts))  # noqa: RUF071 (these are not paths)
    for text in texts:
        closing = sum(map(len, text.splitlines()[-3:]))  # what to change, and the answer's form
        parent = CODE + EXPLANATION
        yield prefix, parent, len(text) - prefix - parent - closing, closing


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set", nargs="?", default="study-arc2", metavar="SET")
    tasks, random = arcfast.load_tasks(source(parser.parse_args().set)), np.random.default_rng(0)
    lengths = np.array([row for task in tasks for row in characters(task.puzzle, random)])
    shares = np.median(lengths / lengths.sum(axis=1, keepdims=True), axis=0)
    print(f"Median share of a prompt's characters, on {len(tasks)} tasks:")
    for part, share in zip(PARTS, shares, strict=True):
        print(f"{share:6.1%}  {part}")


if __name__ == "__main__":
    main()
