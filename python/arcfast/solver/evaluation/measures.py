"""Measures of a program beside its fitness: penalty, correctness, simplicity, and nearness."""

import ast
import re
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

import numpy as np

from arcfast.solver.candidate import Candidate, Program
from arcfast.solver.settings import FitnessSection
from arcfast.tasks import Puzzle
from arcfast.tasks.grids import same_grid

# Correctness runs between these for misses, from the identity's accuracy to every cell right.
_IDENTITY_CORRECTNESS, _CORRECTNESS_RANGE = 0.2, 0.7
_FEW_WRONG = 0.2  # of the cells that had to change, in a program that is nearly right
_PARSING = threading.Lock()  # CPython 3.11 can raise SystemError when two threads parse at once
# Parsing warns of slips such as a bad escape, which are a model's and no concern of the user's.
_FILENAME = "<candidate>"
warnings.filterwarnings("ignore", module=_FILENAME)


def penalty(program: Program, weights: FitnessSection) -> float:
    """What is taken from fitness for signs of memorising."""
    if not isinstance(program, str):
        return min(weights.max_penalty, weights.bit_penalty * program.cost)
    tree = parse_python(program)
    if tree is None:
        return weights.syntax_penalty
    return min(weights.max_penalty, sum(_node_penalty(node, weights) for node in ast.walk(tree)))


def correctness(accuracies: Sequence[float], baseline: float) -> float:
    """Mean accuracy, scaled to 0.2 at the identity's (`baseline`) and nearly 0.9; a fit gets 1."""
    if min(accuracies) == 1:
        return 1.0
    if baseline == 1:  # the identity fits, so no miss is as good as it
        return _IDENTITY_CORRECTNESS * fmean(accuracies)
    gain = _CORRECTNESS_RANGE * (fmean(accuracies) - baseline) / (1 - baseline)
    return max(0.0, _IDENTITY_CORRECTNESS + gain)


def simplicity(program: Program) -> float:
    """From 0 to 1: higher for fewer literals, fewer hard-coded colours and shorter code.

    Every number counts as a literal; each distinct one from 2 to 9 counts as a colour, since
    0 and 1 are mostly background, indices and steps.
    """
    if isinstance(program, str):
        source, tree = program, parse_python(program)
        if tree is None:
            return 0.0
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        numbers = [
            value
            for value in constants
            if isinstance(value, int | float) and not isinstance(value, bool)
        ]
    else:  # printed plainly enough to skip the parser, which would cost more than breeding it did
        source = program.source
        numbers = [int(digits) for digits in re.findall(r"\b\d+", source)]
    colors = set(numbers).intersection(range(2, 10))
    # The published weights. Each term halves at 20 literals, 2 colours or 3,000 characters.
    return (
        0.2 / (1 + len(numbers) / 20) + 0.4 / (1 + len(colors) / 2) + 0.4 / (1 + len(source) / 3000)
    )


def changes_nothing(candidate: Candidate, task: Puzzle) -> bool:
    """Whether it gives back every example's input."""
    pairs = zip(candidate.outputs, task.examples, strict=True)
    return all(same_grid(got, example.input) for got, example in pairs)


def nearly_right(candidate: Candidate, task: Puzzle) -> bool:
    """Whether the evidence says that its idea is right, and that it only needs a repair.

    It does with half of the examples right, or with few wrong cells for those that had to change.
    """
    if 2 * candidate.exact_pairs >= len(task.examples):
        return True
    wrong = due = 0.0
    for accuracy, (before, after) in zip(candidate.pair_accuracy, task.examples, strict=True):
        wrong += (1 - accuracy) * after.size
        # Where the size changes, filling in the commonest colour stands for doing nothing.
        idle = before if before.shape == after.shape else np.bincount(after.ravel()).argmax()
        due += np.count_nonzero(after != idle)
    return wrong <= _FEW_WRONG * due


def parse_python(source: str) -> ast.Module | None:
    """None for source that is not Python. Nothing is run."""
    with _PARSING, suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse(source, _FILENAME)
    return None


def _node_penalty(node: ast.AST, weights: FitnessSection) -> float:
    match node:
        case ast.If():
            return weights.if_penalty
        case ast.Compare():
            return weights.comparison_penalty
        case ast.List(elts=entries) | ast.Tuple(elts=entries) | ast.Dict(values=entries):
            return weights.literal_penalty * (len(entries) > weights.long_literal)
    return 0.0
