"""The native search on any pairs of grids. It needs no model, and makes no random choices."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcfast import _core

Grid = NDArray[np.uint8]

WORK_PER_EFFORT = 1_000_000_000
_MOST_EXAMPLES = 12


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
    parts: dict[str, int]  # the work of each part of the search that ran


def search(
    examples: Sequence[tuple[Grid, Grid]],
    test_inputs: Sequence[Grid],
    work: int,
    seconds: float = math.inf,
    without: Iterable[str] = (),
    starts: Sequence[Start] = (),
) -> Findings:
    """Searches until it is sure, or the work or the time is spent.

    The same work always gives the same findings.
    """
    inputs, outputs = zip(*examples, strict=True)
    found = _core.search(
        inputs[:_MOST_EXAMPLES], outputs[:_MOST_EXAMPLES], test_inputs, work, seconds, set(without)
    )
    programs, bits = found["programs"] or [_core.Program()], found["bits"] or [1000.0]
    grids = _core.run_programs(programs, [*inputs, *test_inputs], 1)
    weights = [2 ** (-each / 4) for each in bits]
    total = sum(weights) + 2 ** (-60 / 4)
    answers = [
        Answer(program, each, weight / total, found["work"], None, row)
        for program, each, weight, row in zip(programs, bits, weights, grids, strict=True)
    ]
    return Findings(
        answers, found["sure"], found["cut_short"], found["nodes"], found["work"], parts={}
    )
