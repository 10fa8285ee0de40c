"""The native search on any pairs of grids. It needs no model, and makes no random choices."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcfast import _core
from arcfast.joining import join

Grid = NDArray[np.uint8]

WORK_PER_EFFORT = 1_000_000_000


class Start(NamedTuple):
    """Somebody else's program, which the search may use as a part of its own."""

    source: str
    outputs: Sequence[Grid | None]  # for each example's input, then each test input


class Answer(NamedTuple):
    program: _core.Program | str  # a file of Python where it uses a start
    bits: float  # its length, its wrong cells and the reasons to doubt it
    probability: float  # that its predictions are right
    work: int  # done by the time that it was found
    start: int | None  # the position of the start that it uses
    grids: list[Grid | None]  # its outputs on the examples' inputs, then on the test inputs

    @property
    def source(self) -> str:
        return self.program if isinstance(self.program, str) else self.program.source


class Findings(NamedTuple):
    answers: list[Answer]  # best first, each with other predictions; there is always one
    sure: bool
    cut_short: bool  # by the work or the time
    nodes: int
    work: int
    components: dict[str, int]  # the work of each component of the search that ran


def search(
    examples: Sequence[tuple[Grid, Grid]],
    test_inputs: Sequence[Grid],
    work: int,
    seconds: float = math.inf,
    without: Iterable[str] = (),
    starts: Sequence[Start] = (),
    first_step: _core.Program | None = None,
) -> Findings:
    """Searches until it is sure, or the work or the time is spent.

    The same work always gives the same findings. With `first_step`, it only finishes that program.
    """
    inputs, outputs = [pair[0] for pair in examples], [pair[1] for pair in examples]
    given = [start.outputs for start in starts]
    found = _core.search(
        inputs, outputs, test_inputs, given, work, seconds, set(without), first_step=first_step
    )
    answers = [Answer(**answer) for answer in found.pop("answers")]
    for index, answer in enumerate(answers):
        if answer.start is not None:
            answers[index] = answer._replace(
                program=join(starts[answer.start].source, answer.source)
            )
    return Findings(answers, **found)
