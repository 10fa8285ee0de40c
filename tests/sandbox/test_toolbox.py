"""The functions that an interpreter starts with."""

import io

import numpy as np
import pytest
from arcfast import dsl
from arcfast.sandbox import png
from arcfast.tasks.picture import PALETTE
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from tests.sandbox.conftest import EXAMPLES, TESTS

RIGHT = [np.fliplr(grid).tolist() for grid in TESTS]


def lists(grids):
    return [None if grid is None else grid.tolist() for grid in grids]


def test_show_numbers_rows_and_columns_and_draws(interpreter):
    cell = interpreter.run("show('note', np.arange(24).reshape(2, 12) % 10, mask=np.eye(1) > 0)")
    assert cell.output.splitlines() == [
        "note",
        "2x12",
        "                       1 1",
        "   0 1 2 3 4 5 6 7 8 9 0 1",
        "0| 0 1 2 3 4 5 6 7 8 9 0 1",
        "1| 2 3 4 5 6 7 8 9 0 1 2 3",
        "mask 1x1",
        "   0",
        "0| 1",
    ]
    assert [grid.shape for grid in cell.pictures] == [(2, 12), (1, 1)]


@pytest.mark.parametrize(
    ("arguments", "pictures", "words"),
    [
        ("examples", 4, "[1] output"),
        ("*examples[0]", 2, "0| 3 2 1"),
        ("test_inputs", 2, "[1] "),
        ("dsl.objects(np.diag([1, 2]))", 2, "[1] 2x2"),
        ("[[-1, 250]]", 0, "0|  -1 250"),
        ("[np.eye(2)] * 20", 8, "[19] 2x2"),
        ("[1, 2]", 0, "show takes 2-D grids"),
        ("np.zeros((500, 500))", 0, "sides from 1 to 128"),
    ],
)
def test_show_takes_what_is_at_hand(interpreter, arguments, pictures, words):
    cell = interpreter.run(f"show({arguments})")
    assert words in cell.output
    assert len(cell.pictures) == pictures


def test_three_full_sized_grids_can_be_shown_at_once(interpreter):
    assert "left out" not in interpreter.run("show(*np.ones((3, 30, 30), int))").output


def test_a_picture_has_four_pixels_a_cell_in_the_usual_colours():
    grid = np.arange(10, dtype=np.uint8).reshape(2, 5)
    wanted = np.array([to_rgb(color) for color in PALETTE])[grid].repeat(4, 0).repeat(4, 1)
    assert np.allclose(imread(io.BytesIO(png(grid))), wanted)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("np.fliplr", "2 of 2 examples are right.\nTrue"),
        ("lambda g: g", "examples[0]: 4 wrong cells, as (row,column) yours>right: (0,0) 1>3, "),
        ("lambda g: g[:1]", "the result is 1x3, but should be 2x3"),
        ("lambda g: g + 10", "examples[1]: the result has 16 at row 0"),
        ("lambda g: 1 / 0", "examples[0], examples[1], test_inputs[0], test_inputs[1]: Zero"),
        ("lambda g: g[1] and g", "test_inputs[1]: IndexError"),
        ("lambda g: g.fill(0) or g", "0 of 2 examples are right."),
        ("examples[0][0]", "needs a function"),
    ],
)
def test_check_reports_what_is_wrong(interpreter, function, words):
    assert words in interpreter.run(f"check({function})").output


def test_help_describes_every_name(interpreter):
    listing = interpreter.run("help()").output
    for name in dsl.__all__:
        assert name in listing
        described = interpreter.run(f"{name} = 0\nhelp({name!r})").output
        signature, _, text = described.partition("\n")
        assert signature.startswith(f"{name}(")
        assert text.split() == getattr(dsl, name).__doc__.split()
    assert interpreter.run("help(submit)").output.startswith(
        "submit(answer, attempt=1)\nGives your"
    )
    assert "Rotate an array" in interpreter.run("help('np.rot90')").output
    for thing in ("'Object'", "dsl.objects(examples[0].input)[0]"):
        assert "  .mask" in interpreter.run(f"help({thing})").output
    assert "help() lists" in interpreter.run("help('nothing')").error


def test_search_gives_functions_for_any_pairs(interpreter):
    cell = interpreter.run(
        "best = search([(a, a.T.tolist()) for a, _ in examples], test_inputs)[0]"
    )
    assert (cell.error, cell.work > 0) == (None, True)
    checks = "best.fits, 0 < best.probability <= 1, 'def transform' in best.source"
    assert (
        interpreter.run(f"{checks}, best([[1, 2]]).tolist()").output
        == "(True, True, True, [[1], [2]])"
    )
    assert (
        "examples[0]'s output: it has 11" in interpreter.run("search([([[1]], [[11]])], [])").error
    )
    assert interpreter.run("search(examples)[0].fits").output == "True"


SHUFFLE = """
def shuffle(g):
    return g.ravel()[np.argsort(np.arange(g.size) * 7 % 11, kind="stable")].reshape(g.shape)
*inputs, test = np.random.randint(10, size=(5, 6, 6))
pairs = [(g, shuffle(g)[::-1]) for g in inputs]
ones = (1 for _ in range(999))
"""


@pytest.mark.parametrize(
    ("start", "stands_alone"), [("shuffle", True), ("[lambda g: shuffle(g) * next(ones)]", False)]
)
def test_a_search_finishes_a_function(interpreter, start, stands_alone):
    interpreter.run(f"{SHUFFLE}best = search(pairs, [test], start={start})[0]")
    assert (
        interpreter.run("best.fits, (best(test) == shuffle(test)[::-1]).all()")[0] == "(True, True)"
    )
    for answer in ("best", "lambda g: best(g)"):
        assert bool(interpreter.run(f"submit({answer})").submissions[1].source) == stands_alone


def test_a_search_prints_neither_the_start_nor_coincidences(interpreter):
    shown = interpreter.run(f"{SHUFFLE}(best := search(pairs, [test], start=shuffle)[0])").output
    assert "def shuffle" not in shown and "start function" in shown and "def transform" in shown
    assert interpreter.run("'def shuffle' in best.source").output == "True"
    noise = "np.random.default_rng(0).integers(10, size=(3, 2, 9, 9))"
    assert interpreter.run(f"[f.fits for f in search(map(tuple, {noise}))]").output == "[False]"


def test_a_search_keeps_to_its_work(new_interpreter):
    interpreter = new_interpreter(work=2_000_000)
    noise = "np.random.randint(10, size=(3, 2, 20, 20))"
    cell = interpreter.run(f"search(map(tuple, {noise}), [], start=np.flipud)[0].fits")
    assert cell.output == "False"
    assert 0 < cell.work < 50_000_000


@pytest.mark.parametrize(
    "cells",
    [
        ["submit(np.fliplr)"],
        ["submit(lambda g: g); submit([lambda g: g.T, lambda g: g[:, ::-1]][1])"],
        ["def transform(g):\n    return flip(g, 1)", "submit(transform)"],
        ["def transform(g): return g[::-1]", "def f(g): return transform(g.T).T", "submit(f)"],
        ["def f(g): return g[:, ::-1]\nold = f", "def f(g): return old(g)", "submit(f)"],
        ["def f(g): return g[:, ::STEP]", "STEP = 1\nSTEP -= 2\nsubmit(f)"],
        [
            "from collections import defaultdict\ntable = defaultdict(int)",
            "for a, b in examples:\n    for v in a.flat: table[v] = v",
            "submit(lambda g: [[table[v] for v in row[::-1]] for row in g])",
        ],
        ["def make(axis):\n    def f(g): return np.flip(g, axis)\n    return f", "submit(make(1))"],
        ["fs = [lambda g, k=k: np.flip(g, k) for k in (1, 0)]\nk = 0", "submit(fs[0])"],
        ["from functools import partial\nsubmit(partial(np.flip, axis=np.int64(1)))"],
        [
            "import functools\n@functools.cache\ndef back(n): return n and back(n - 1) - 1",
            "submit(lambda g: g[:, ::back(1)])",
        ],
        [
            "from dataclasses import dataclass\nfrom typing import List\nRow = List[int]",
            "@dataclass(frozen=True)\nclass Turn:\n    axis: int\n"
            "    def apply(self, g: Row): return np.flip(g, self.axis)",
            "submit(Turn(1).apply)",
        ],
        [
            "import collections, enum\nP = collections.namedtuple('P', 'x')",
            "class Way(enum.Enum):\n    LR = 1\np = P(Way.LR)",
            "submit(lambda g: np.flip(g, p.x.value))",
        ],
        [
            "import functools\ndef mirrored(f):\n    @functools.wraps(f)\n"
            "    def wrapper(g): return f(g)[:, ::-1]\n    return wrapper",
            "@mirrored\ndef transform(g): return g\nsubmit(transform)",
        ],
        [
            "def a(g, n): return STEPS[0](g, 0) if n else g[:, ::-1]\nSTEPS = [a]",
            "submit(lambda g: a(g, 1))",
        ],
        [
            "import scipy.ndimage as ndi\nfrom scipy.ndimage import label\nmask = np.eye(2) > 0",
            "def f(g):\n    show(g), ndi.label(mask), label(examples[0].input)\n"
            "    return g[:, ::-1]\nsubmit(f)",
        ],
        ["submit(search()[0])"],
        ["from __future__ import annotations\ndef f(g: Grid): return g[:, ::-1]\nsubmit(f)"],
        ["found = search()", "submit(lambda g: next(f for f in found if f)(g))"],
        ["best = search()[0]", "submit(lambda g: best(best(best(g))))"],
    ],
    ids=lambda cells: cells[-1][-40:],
)
def test_a_submitted_function_becomes_a_program_that_stands_alone(interpreter, cells):
    interpreter.run("unused = 'never needed'")
    *_, cell = (interpreter.run(code) for code in cells)
    source, outputs, predictions = cell.submissions[1]
    assert source, cell.output
    assert "never needed" not in source
    assert (lists(outputs), lists(predictions)) == ([b for _, b in EXAMPLES], RIGHT)
    names = {}
    exec(source, names)  # with nothing but Python's own builtins
    assert [np.asarray(names["transform"](np.array(grid))).tolist() for grid in TESTS] == RIGHT


def test_a_program_holds_only_the_answers_of_a_search_that_it_uses(interpreter):
    cell = interpreter.run("found = search() * 3\nsubmit(lambda g: found[0](g))")
    assert "found = {0: _found" in cell.submissions[1].source
    assert cell.submissions[1].source.count("def _make_found") == 1


def test_a_program_keeps_its_text(interpreter):
    text = "def transform(grid):\n    # A mirror.\n    return np.fliplr(grid)\n"
    source = interpreter.run(text + "submit(transform)").submissions[1].source
    assert source == f"import numpy as np\n\n\n{text}"


@pytest.mark.parametrize(
    "code",
    [
        "np.mine = np.fliplr\nsubmit(lambda g: np.mine(g), 2)",
        "ones = (1 for _ in range(99))\nsubmit(lambda g: np.flip(g, next(ones)), attempt=2)",
        "exec('def f(g): return g[:, ::-1]')\nsubmit(f, 2)",
        "np.flipud = np.fliplr\nsubmit(lambda g: np.flipud(g), 2)",
    ],
)
def test_where_it_cannot_stand_alone_its_grids_count(interpreter, code):
    cell = interpreter.run(code)
    assert (cell.submissions[2].source, lists(cell.submissions[2].predictions)) == (None, RIGHT)
    assert "grids still count" in cell.output


def test_grids_can_be_submitted_and_outlast_a_crash(interpreter):
    cell = interpreter.run(f"submit(test_inputs); submit({RIGHT})\nimport os; os._exit(0)")
    [(attempt, (source, outputs, predictions))] = cell.submissions.items()
    assert (attempt, source, outputs, lists(predictions)) == (1, None, [None, None], RIGHT)
    assert interpreter.run("1").submissions == {}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("test_inputs[0]", "a list of 2 grids"),
        ("[[[1]], [[10]]]", "test_inputs[1]: it has 10 at row 0"),
        ("np.fliplr, 3", "1 or 2"),
        ("lambda g: None", "nothing was submitted"),
        ("None", "takes a function"),
    ],
)
def test_a_bad_submission_is_refused_with_its_reason(interpreter, arguments, words):
    cell = interpreter.run(f"submit({arguments})")
    assert words in cell.error
    assert not cell.submissions
