"""Scores many Python programs on many tasks, in the sandbox."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple

from arcfast import kernels
from arcfast.sandbox import Outcome, Sandbox
from arcfast.tasks import Grid, Task, TaskLike, as_tasks
from arcfast.tasks.scoring import cell_accuracy, copying_accuracy
from arcfast.timing import span

_ROUNDING = 1e-12  # equal means of accuracies may differ by this much


class PairResult(NamedTuple):
    """How one program did on one example or test."""

    right: bool | None  # None, as is `accuracy`, where a test's answer is not known
    accuracy: float | None  # the share of cells that are right; 0 for an error or a wrong size
    grid: Grid | None
    error: str | None
    printed: str

    def to_dict(self, whole: bool = False) -> dict[str, Any]:
        fields = {"right": self.right, "accuracy": self.accuracy, "error": self.error}
        if not whole:
            return fields
        grid = None if self.grid is None else self.grid.tolist()
        return {**fields, "grid": grid, "printed": self.printed}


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
    accuracy: float  # the mean over the examples
    reward: float  # how far `accuracy` has come from that of copying the input, from 0 to 1
    examples: list[PairResult]
    tests: list[PairResult]

    def to_dict(self, whole: bool = False) -> dict[str, Any]:
        """For JSON. Only with `whole` does it have the grids and what was printed."""
        return self._asdict() | {
            "examples": [each.to_dict(whole) for each in self.examples],
            "tests": [each.to_dict(whole) for each in self.tests],
        }


def evaluate(
    sources: str | Iterable[str],
    tasks: TaskLike | Iterable[TaskLike],
    sandbox: Sandbox | None = None,
    *,
    fresh: bool = False,
    printed: bool = False,
) -> Generator[Evaluation, None, None]:
    """Yields as it goes, program by program and task by task. Only inputs enter the sandbox.

    Without a `sandbox`, it uses one that lasts as long as this process.
    """
    programs = [sources] if isinstance(sources, str) else sources
    return _evaluations(programs, as_tasks(tasks), sandbox or _shared_sandbox(), fresh, printed)


def place_name(index: int, examples: int) -> str:
    return f"example {index + 1}" if index < examples else f"test {index - examples + 1}"


@cache
def _shared_sandbox() -> Sandbox:
    """Starting one takes as long as thousands of calls in a reward loop."""
    return Sandbox()


def _evaluations(
    sources: Iterable[str], tasks: list[Task], sandbox: Sandbox, fresh: bool, printed: bool
) -> Generator[Evaluation, None, None]:
    inputs = [[*(given for given, _ in task.examples), *task.test_inputs] for task in tasks]
    baselines = [copying_accuracy(task.examples) for task in tasks]
    if len(tasks) == 1 and isinstance(sources, list | tuple) and len(sources) == 1:
        # The call that a reward loop makes. `run` costs less to set up than `stream`.
        rows = (row for row in sandbox.run(sources, inputs[0], fresh=fresh, printed=printed))
    else:
        rows = sandbox.stream(sources, inputs, fresh=fresh, printed=printed)
    with closing(rows):
        for count, row in enumerate(rows):
            program, index = divmod(count, len(tasks))
            with span("fitness"):
                evaluation = _score(program, tasks[index], baselines[index], row)
            yield evaluation


def _score(program: int, task: Task, baseline: float, row: Sequence[Outcome]) -> Evaluation:
    count = len(task.examples)
    targets = [*(wanted for _, wanted in task.examples), *task.answers]
    pairs: list[PairResult] = []
    fitness = accuracy = seconds = 0.0
    fits, timed_out, right, first_error = True, False, None, None
    for index, (outcome, wanted) in enumerate(zip(row, targets, strict=True)):
        grid, error = outcome.grid, outcome.error
        seconds += outcome.seconds
        if error is not None:
            first_error = first_error or f"{place_name(index, count)}: {error}"
            timed_out |= outcome.timed_out
        if wanted is None:
            pairs.append(PairResult(None, None, grid, error, outcome.printed))
            continue
        share = cell_accuracy(grid, wanted)
        pairs.append(PairResult(share == 1, share, grid, error, outcome.printed))
        if index >= count:
            right = share == 1 and right is not False
        else:
            fits &= share == 1
            accuracy += share
            fitness += 0.0 if grid is None else kernels.fitness(grid, wanted)
    accuracy /= count
    gain = (accuracy - baseline) / (1 - baseline) if accuracy > baseline + _ROUNDING else 0.0
    verdict = (program, task.id, fits, right, fitness / count, first_error, timed_out, seconds)
    return Evaluation(*verdict, accuracy, 1.0 if fits else gain, pairs[:count], pairs[count:])
