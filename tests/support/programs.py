"""Small Python programs for the sandbox."""

import textwrap

import numpy as np
from arcfast import evaluate

GRID = np.array([[1, 2, 3], [4, 5, 0]], np.uint8)


def program(body, top=""):
    return (
        f"{top}\ndef transform(grid):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n".lstrip()
    )


IDENTITY = program("return grid")
ENDLESS = program("while True: pass")


def results(row):
    """Each outcome's grid as lists, or its error."""
    return [outcome.error or outcome.grid.tolist() for outcome in row]


def result_of(box, source, grid=GRID, **options):
    return results(box.run([source], [grid], **options)[0])[0]


def reward(source, task, sandbox):
    """Here, so that a spawned process can import it."""
    [result] = evaluate(source, task, sandbox)
    return result.reward
