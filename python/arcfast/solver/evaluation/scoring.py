"""Scores what a program did on a task."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from arcfast import kernels
from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.environment import Environment
from arcfast.solver.evaluation.execution import Outcomes
from arcfast.solver.evaluation.measures import penalty
from arcfast.solver.settings import FitnessSection
from arcfast.tasks import MAX_SIDE, Grid


class Trial(NamedTuple):
    """A program that has been run."""

    draft: Draft
    outcomes: Outcomes
    seconds: float  # into the task, when it was found


def score(environment: Environment, trial: Trial, number: int, step: int) -> Candidate:
    """The trial as a candidate whose id is `number`."""
    examples, weights = environment.task.examples, environment.settings.fitness
    row = [checked(outcome) for outcome in trial.outcomes]
    grids = tuple(None if isinstance(outcome, str) else outcome for outcome in row)
    pairs = zip(grids, examples, strict=False)
    fitness, accuracy = zip(*(compare(grid, e.output, weights) for grid, e in pairs), strict=True)
    return Candidate(
        **{name: getattr(trial.draft, name) for name in Draft.__match_args__},
        id=number,
        step=step,
        seconds=trial.seconds,
        outputs=grids[: len(examples)],
        predictions=grids[len(examples) :],
        errors=tuple(outcome if isinstance(outcome, str) else None for outcome in row),
        pair_fitness=fitness,
        pair_accuracy=accuracy,
        penalty=penalty(trial.draft.program, weights),
        behaviour=behaviour_hash(grids),
    )


def compare(output: Grid | None, target: Grid, weights: FitnessSection) -> tuple[float, float]:
    """One output's fitness, and its share of right cells."""
    if output is None:
        return 0.0, 0.0
    dimension, color, pixel = kernels.fitness_parts(output, target)
    fitness = weights.dimension * dimension + weights.color * color + weights.pixel * pixel
    return fitness, pixel if output.shape == target.shape else 0.0


def checked(outcome: Grid | str) -> Grid | str:
    """Only a grid that a submission may hold gets through."""
    if isinstance(outcome, str):
        return outcome
    height, width = outcome.shape
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        return f"the result is {height}x{width}; each side must be from 1 to {MAX_SIDE}"
    if outcome.tobytes().translate(None, bytes(range(10))):
        return "the result has values outside 0-9"
    return outcome


def behaviour_hash(grids: Sequence[Grid | None]) -> int:
    """Seven bytes, so that it fits a signed 64-bit integer."""
    content = b"".join(b"\0" if g is None else bytes(g.shape) + g.tobytes() for g in grids)
    return int.from_bytes(hashlib.blake2b(content, digest_size=7).digest())
