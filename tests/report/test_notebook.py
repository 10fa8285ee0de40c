import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from arcfast.tasks.notebook import attempts_html
from arcfast.tasks.picture import PALETTE

from tests.support.staged import candidate, mirror_tasks, result, spoil

TASK = mirror_tasks(1, tests=2)[0]


def grids_in(html):
    """Reads the cells back out of each picture."""
    grids = []
    for image in re.findall(r'base64,([^"]+)', html):
        cells = sorted(
            (int(y), int(x), PALETTE.index(path.get("fill")))
            for path in ElementTree.fromstring(b64decode(image))[1:]
            for x, y in re.findall(r"M(\d+) (\d+)", path.get("d"))
        )
        grids.append([color for _, _, color in cells])
    return grids


def flat(*groups):
    return [grid.ravel().tolist() for group in groups for grid in group]


def test_a_task_draws_every_grid_and_a_puzzle_no_answer():
    tests = zip(TASK.test_inputs, TASK.answers, strict=True)
    assert grids_in(TASK._repr_html_()) == flat(*TASK.examples, *tests)
    assert grids_in(TASK.puzzle._repr_html_()) == flat(*TASK.examples, TASK.test_inputs)


def test_a_result_draws_its_attempts_and_its_text_stays_text():
    task = replace(TASK, puzzle=replace(TASK.puzzle, id="<i>"))
    solved = result(task, [candidate(task, np.fliplr, program="a <script> b")])
    html = solved._repr_html_()
    assert grids_in(html) == flat(*solved.attempts)
    assert "&lt;i&gt;" in html
    assert "a &lt;script&gt; b" in html


def test_known_answers_are_drawn_and_wrong_cells_counted():
    answer = TASK.answers[0]
    html = attempts_html("t", [(spoil(TASK.test_inputs[0]), answer)], "", [answer])
    captions = ["answer 4x5", "attempt 1 4x5, 1 wrong", "attempt 2 4x5, right"]
    assert re.findall('alt="([^"]+)', html) == captions
    images = [b64decode(image) for image in re.findall(r'base64,([^"]+)', html)]
    assert [b"stroke" in image for image in images] == [False, True, False]
