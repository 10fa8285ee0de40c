"""Tells a model what a program got wrong."""

from collections.abc import Collection, Hashable, Iterator

import numpy as np

from arcfast.solver.candidate import Candidate
from arcfast.solver.llm.drawing import COLORS, draw, draw_mistakes, size
from arcfast.tasks import Grid, Puzzle

_LONGEST_ERROR = 300
_COLORS_DESCRIBED = 3  # those with the most wrong cells
_SMALLEST_SHIFT = 0.1


def describe_results(
    candidate: Candidate, task: Puzzle, drawn: Collection[Hashable], wordy: bool = False
) -> str:
    """Each example in words, or as a picture if it is in `drawn`; then any test input's error.

    `wordy` keeps the words beside the pictures.
    """
    lines = []
    for index, (output, example) in enumerate(zip(candidate.outputs, task.examples, strict=True)):
        name, expected = f"Example {index + 1}", example.output
        if output is None:
            lines.append(f"{name}: error: {str(candidate.errors[index])[:_LONGEST_ERROR]}")
        elif np.array_equal(output, expected):
            lines.append(f"{name}: right.")
        elif np.array_equal(output, example.input):
            lines.append(f"{name}: it returns the input unchanged.")
        elif index not in drawn:
            lines.append(f"{name}: {describe_difference(output, expected)}")
        elif output.shape != expected.shape:
            lines += [f"{name}: {describe_difference(output, expected)} It is:", draw(output)]
        else:
            words = (
                describe_difference(output, expected) if wordy else f"{_share(output, expected)}."
            )
            lines.append(f"{name}: {words} {draw_mistakes(output, expected)}")
    for number, error in enumerate(candidate.errors[len(task.examples) :], 1):
        if error:
            lines.append(f"Test input {number}: error: {error[:_LONGEST_ERROR]}")
    return "\n".join(lines)


def describe_difference(output: Grid, expected: Grid) -> str:
    """Where and how a wrong output differs, in words."""
    describe = _wrong_cells if output.shape == expected.shape else _wrong_size
    return " ".join(describe(output, expected))


def _wrong_size(output: Grid, expected: Grid) -> Iterator[str]:
    yield f"the output is {size(output)} but should be {size(expected)}."
    if output.shape == expected.shape[::-1]:
        yield "Its height and width are swapped."
    for axis, name in enumerate(("tall", "wide")):
        got, wanted = output.shape[axis], expected.shape[axis]
        ratio, rest = divmod(max(got, wanted), min(got, wanted))
        if output.shape[1 - axis] == expected.shape[1 - axis] and not rest:
            yield f"It {'should be' if got < wanted else 'is'} {ratio} times as {name}."
    height, width = np.minimum(output.shape, expected.shape)
    same = np.array_equal(output[:height, :width], expected[:height, :width])
    yield f"The top-left {height}x{width} part {'matches' if same else 'differs too'}."


def _wrong_cells(output: Grid, expected: Grid) -> Iterator[str]:
    wrong = output != expected
    cells = np.argwhere(wrong)
    (top, left), (bottom, right) = cells.min(axis=0), cells.max(axis=0)
    row, column = cells.mean(axis=0)
    region = (
        _third(row, wrong.shape[0], "top", "middle", "bottom"),
        _third(column, wrong.shape[1], "left", "centre", "right"),
    )
    yield (
        f"{_share(output, expected)}; {len(cells)} wrong, in rows {top}-{bottom}, "
        f"columns {left}-{right} ({' '.join(region)})."
    )
    counts = np.bincount(expected[wrong])
    for color in np.argsort(-counts, kind="stable")[:_COLORS_DESCRIBED]:
        if counts[color]:
            yield from _misplaced(color, output, expected)


def _misplaced(color: int, output: Grid, expected: Grid) -> Iterator[str]:
    if not (output == color).any():
        instead = np.bincount(output[expected == color]).argmax()
        yield f"{_named(color).capitalize()} is missing; {_named(instead)} is in its place."
        return
    shifts = np.argwhere(output == color).mean(axis=0) - np.argwhere(expected == color).mean(axis=0)
    ways = (("rows too high", "rows too low"), ("columns too far left", "columns too far right"))
    moves = [
        f"{abs(shift):.1f} {way[int(shift > 0)]}"
        for shift, way in zip(shifts, ways, strict=True)
        if abs(shift) > _SMALLEST_SHIFT
    ]
    if moves:
        yield f"{_named(color).capitalize()} averages {' and '.join(moves)}."


def _share(output: Grid, expected: Grid) -> str:
    """Rounded down, so that only a right grid is 100%."""
    return f"{100 * np.count_nonzero(output == expected) // expected.size}% right"


def _third(mean: float, extent: int, low: str, middle: str, high: str) -> str:
    return low if mean < extent // 3 else high if mean > 2 * extent // 3 else middle


def _named(color: int | np.intp) -> str:
    return f"{COLORS[color]} ({color})"
