import numpy as np
import pytest
from arcfast.solver.llm.prompts.drawing import draw_changes, draw_mistakes
from arcfast.solver.llm.prompts.feedback import describe_difference


def grid(rows):
    return np.array(rows, np.uint8)


def dot(row, column, color=2):
    cells = np.zeros((9, 9), np.uint8)
    cells[row, column] = color
    return cells


def test_changed_and_wrong_cells_stand_out():
    changes = draw_changes(grid([[1, 2], [3, 4]]), grid([[1, 5], [3, 4]]))
    assert changes.split("\n") == ["   0 1", "0| . 5", "1| . ."]
    assert draw_mistakes(dot(8, 4), dot(8, 4, 3)).endswith("columns 3-5:\nr8: 0 2>3 0")


@pytest.mark.parametrize(
    ("output", "expected", "phrases"),
    [
        (
            np.zeros((2, 3)),
            np.ones((3, 2)),
            ["2x3 but should be 3x2", "swapped", "2x2 part differs"],
        ),
        (np.ones((2, 3)), np.ones((6, 3)), ["should be 3 times as tall", "2x3 part matches"]),
        (np.ones((2, 4)), np.ones((2, 2)), ["is 2 times as wide"]),
        (dot(8, 7), dot(6, 8), ["2 wrong, in rows 6-8, columns 7-8 (bottom right)"]),
        (
            dot(0, 4),
            dot(0, 4, 1),
            ["98% right", "top centre", "Blue (1) is missing; red (2) is in"],
        ),
    ],
)
def test_differences_in_words(output, expected, phrases):
    words = describe_difference(grid(output), grid(expected))
    assert [phrase for phrase in phrases if phrase not in words] == []
