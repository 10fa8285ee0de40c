"""Tells a model what a program got wrong."""

from collections.abc import Collection, Hashable, Iterator

import numpy as np

from arcfast.sandbox import grid_text
from arcfast.solver.candidate import Candidate
from arcfast.solver.llm.prompts.drawing import COLORS, LARGEST, draw_mistakes, size
from arcfast.solver.llm.prompts.excerpt import excerpt_of
from arcfast.tasks import Example, Grid, Puzzle

_LONGEST_ERROR = 300  # characters
_COLORS_DESCRIBED = 3  # those with the most wrong cells
_MOST_DESCRIBED = 12  # examples, and test inputs that raise an error


def describe_results(
    candidate: Candidate, task: Puzzle, drawn: Collection[Hashable], wordy: bool = False
) -> str:
    """Each example in words, or as a picture if it is in `drawn`; then any test input's error.

    `wordy` keeps the words beside the pictures.
    """
    if not candidate.runs and len(set(candidate.errors)) == 1:
        return f"On every input: error: {str(candidate.errors[0])[:_LONGEST_ERROR]}"
    count, seen = len(task.examples), excerpt_of(task).examples
    described, lines = list(range(count)), []
    if count > _MOST_DESCRIBED:
        wrong = [index for index in described if candidate.pair_accuracy[index] < 1]
        described = sorted(wrong, key=lambda index: index not in seen)[:_MOST_DESCRIBED]
        lines.append(f"{candidate.exact_pairs} of {count} examples are right.")
    # The first wrong example may be one that the model has never seen.
    first = next((index for index in described if candidate.pair_accuracy[index] < 1), None)
    for index in described:
        before, after = example = task.examples[index]
        unseen = index == first and index not in seen and before.size + after.size <= LARGEST
        if unseen and drawn:
            lines += [
                f"Example {index + 1} has this input:",
                grid_text(before),
                "and output:",
                grid_text(after),
            ]
        draws = (index in drawn and index in seen) or bool(unseen and drawn)
        words = _describe(candidate.outputs[index], candidate.errors[index], example, draws, wordy)
        lines.append(f"Example {index + 1}: {words}")
    failed = [(n, error) for n, error in enumerate(candidate.errors[count:], 1) if error]
    lines += [f"Test input {n}: error: {e[:_LONGEST_ERROR]}" for n, e in failed[:_MOST_DESCRIBED]]
    return "\n".join(lines)


def _describe(
    output: Grid | None, error: str | None, example: Example, drawn: bool, wordy: bool
) -> str:
    expected = example.output
    if output is None:
        return f"error: {str(error)[:_LONGEST_ERROR]}"
    if np.array_equal(output, expected):
        return "right."
    if np.array_equal(output, example.input):
        return "it returns the input unchanged."
    words = describe_difference(output, expected)
    if drawn and output.shape == expected.shape:
        words = words if wordy else f"{_share(output, expected)}."
        return f"{words} {draw_mistakes(output, expected)}"
    return f"{words} It is:\n{grid_text(output)}" if drawn and output.size <= LARGEST else words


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
        if counts[color] and not (output == color).any():
            instead = np.bincount(output[expected == color]).argmax()
            yield f"{_named(color).capitalize()} is missing; {_named(instead)} is in its place."


def _share(output: Grid, expected: Grid) -> str:
    """Rounded down, so that only a right grid is 100%."""
    return f"{100 * np.count_nonzero(output == expected) // expected.size}% right"


def _third(mean: float, extent: int, low: str, middle: str, high: str) -> str:
    return low if mean < extent // 3 else high if mean > 2 * extent // 3 else middle


def _named(color: int | np.intp) -> str:
    return f"{COLORS[color]} ({color})"
