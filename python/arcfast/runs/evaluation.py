"""Scores many Python programs on many tasks, in the sandbox."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

from arcfast import kernels
from arcfast.sandbox import Outcome, Sandbox
from arcfast.tasks import Grid, Task
from arcfast.timing import span


class Evaluation(NamedTuple):
    """How one program did on one task."""

    program: int  # its place among the sources
    task: str
    fits: bool  # it reproduces every example
    right: bool | None  # it gives every known test answer; None if none is known
    fitness: float  # the mean over the examples, where an error counts 0
    error: str | None  # the first, with the input that it came on
    timed_out: bool
    seconds: float


def evaluate(
    sources: Iterable[str],
    tasks: Iterable[Task],
    sandbox: Sandbox | None = None,
    *,
    fresh: bool = False,
) -> Generator[Evaluation, None, None]:
    """Yields as it goes, program by program and task by task. Only inputs enter the sandbox."""
    tasks = list(tasks)
    inputs = [[*(given for given, _ in task.examples), *task.test_inputs] for task in tasks]
    with ExitStack() as stack:
        box = sandbox or stack.enter_context(Sandbox())
        rows = stack.enter_context(closing(box.stream(sources, inputs, fresh=fresh)))
        for count, row in enumerate(rows):
            program, index = divmod(count, len(tasks))
            with span("fitness"):
                evaluation = _score(program, tasks[index], row)
            yield evaluation


def _score(program: int, task: Task, row: Sequence[Outcome]) -> Evaluation:
    examples = task.examples
    fitness, fits = 0.0, True
    for outcome, (_, wanted) in zip(row, examples, strict=False):
        if outcome.grid is not None:
            fitness += kernels.fitness(outcome.grid, wanted)
        fits = fits and _equal(outcome.grid, wanted)
    tests = zip(row[len(examples) :], task.answers, strict=True)
    verdicts = [_equal(outcome.grid, answer) for outcome, answer in tests if answer is not None]
    error, timed_out, seconds = None, False, 0.0
    for index, outcome in enumerate(row):
        seconds += outcome.seconds
        if outcome.error is not None:
            error = error or f"{_place(index, len(examples))}: {outcome.error}"
            timed_out |= outcome.timed_out
    right = all(verdicts) if verdicts else None
    return Evaluation(
        program, task.id, fits, right, fitness / len(examples), error, timed_out, seconds
    )


def _equal(got: Grid | None, wanted: Grid) -> bool:
    return got is not None and got.shape == wanted.shape and got.tobytes() == wanted.tobytes()


def _place(index: int, examples: int) -> str:
    return f"example {index + 1}" if index < examples else f"test {index - examples + 1}"
