"""Which programs share a worker."""

import builtins
import importlib
import types
import typing

import numpy as np
import pytest
from arcfast import timing
from arcfast.sandbox.allowed import SHARED_ATTRIBUTES, SHARED_BUILTINS, SHARED_MODULES
from arcfast.sandbox.lanes import may_share

from tests.support.programs import GRID, IDENTITY, program


def shares(source):
    return may_share(compile(source, "test", "exec"))


@pytest.mark.parametrize(
    "source",
    [
        "from arcfast.dsl import flip, mask\n"
        + program("return mask(flip(grid), ~(grid == 1) & (grid == 2))"),
        "import numpy as np\nfrom arcfast.dsl import *",
        "import arcfast.dsl\nfrom arcfast import dsl\narcfast.dsl.rotate, dsl.flip",
        "from scipy import ndimage\nimport scipy.ndimage as ndi\nndi.label",
        '"""A docstring."""\nfrom typing import List\ndef f(g: np.ndarray) -> List[int]: pass',
        "def my_helper(input, type): return input.shape, type\nmy_helper(1, 2)",
        "try: x = [i for i in (j for j in y)]\nexcept IndexError as e: print(f'{e}')",
        "from arcfast.dsl import *\nimport numpy as np\nfrom math import gcd",
        "seen = set(); seen.add(1); grid[0] = 1; del grid[0]",
    ],
)
def test_ordinary_code_shares(source):
    assert shares(source)


@pytest.mark.parametrize(
    "source",
    [
        "np.sum = 1",
        "np.sum += 1",
        "del np.sum",
        "for np.sum in x: pass",
        "def f():\n    return lambda: [x.__class__ for x in y]",
        "np.typecodes",
        "np.ｔypecodes",  # noqa: RUF001 (Python reads this as the name above)
        "from numpy import typecodes as zeros",
        "import numpy.typecodes as zeros",
        "from numpy import *",
        "from arcfast.dsl import *\nfrom numpy import *",
        "import os",
        "import random",
        "np.random",
        "np.empty(3)",
        "getattr(np, x)",
        "type('A', (), {})",
        "__builtins__",
        "__import__",
        "class A: pass",
        "match np:\n    case object(typecodes=x): pass",
        "def g():\n    try: yield\n    finally: pass",
        "; ".join(f"v{i} = 1" for i in range(256)) + "; v0.typecodes",
    ],
    ids=lambda source: source[-40:],
)
def test_anything_that_could_change_the_worker_does_not(source):
    assert not shares(source)


def test_no_shared_name_leads_to_something_mutable():
    waiting = [(name, importlib.import_module(name)) for name in SHARED_MODULES]
    waiting += [(name, getattr(builtins, name)) for name in SHARED_BUILTINS]
    seen = {}
    while waiting:
        path, thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, str | int | float | np.generic):
            continue
        seen[id(thing)] = thing
        kind = type(thing)
        assert not any(hasattr(kind, f"__{m}__") for m in ("setitem", "iadd", "next")), path
        if isinstance(thing, types.ModuleType):
            assert thing.__name__.partition(".")[0] in SHARED_MODULES, path
        if not isinstance(thing, types.BuiltinMethodType | types.MethodType):
            held = SHARED_ATTRIBUTES.intersection(dir(thing))
            waiting += [(f"{path}.{n}", getattr(thing, n)) for n in held if hasattr(thing, n)]
    assert {id(np.rot90), id(np.ndarray.sum), id(typing.Optional)} <= seen.keys()


def test_only_the_others_cost_a_fork(box):
    def forks(sources, **options):
        box.run([IDENTITY], [GRID])
        _, spans = timing.collect(lambda: box.run(sources, [GRID], **options))
        return sum(span.name == "fork" for span in spans)

    assert forks([IDENTITY] * 50) == 0
    assert forks([IDENTITY, "import os\n" + IDENTITY] * 3) == 3
    assert forks([IDENTITY] * 3, fresh=True) == 4  # the used worker goes first
