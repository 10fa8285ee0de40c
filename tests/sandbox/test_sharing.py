"""Which programs share a worker."""

import pytest
from arcfast import timing
from arcfast.bench.sandbox import unprotected, varied_programs

from tests.support.programs import GRID, IDENTITY, result_of, results


def forks(sandbox, sources, tasks=1, **options):
    for _ in range(2):  # the last test may have left a worker that is just ending
        sandbox.run([IDENTITY, "import scipy\n" + IDENTITY], [GRID])
    _, spans = timing.collect(lambda: list(sandbox.stream(sources, [[GRID]] * tasks, **options)))
    return sum(span.name == "fork" for span in spans)


def shares(sandbox, top):
    return not forks(sandbox, [f"{top}\n{IDENTITY}"] * 2)


@pytest.mark.parametrize(
    "top",
    [
        "import numpy as np\nfrom arcfast.dsl import *",
        "import arcfast.dsl\nfrom arcfast import dsl\narcfast.dsl.rotate, dsl.flip",
        "from scipy import ndimage\nimport scipy.ndimage as ndi\nndi.label(np.eye(3))",
        '"""A docstring."""\nfrom typing import List\ndef f(g: np.ndarray) -> List[int]: pass',
        "def my_helper(input, type): return input.shape, type",
        "try: x = [i for i in (j for j in y)]\nexcept NameError as e: print(f'{e}')",
        "from numpy import *\nfrom math import gcd\nzeros(3)",
        "class A:\n    def __init__(self): self.path = self._cache = []\nA().parent = A()",
        "class A:\n    @property\n    def x(self): ...\nclass B(A):\n    def __eq__(s, o): ...",
        "from dataclasses import *\n@dataclass(frozen=True)\nclass A:\n    x: int\n{A(1)}",
        "from enum import Enum\nclass Way(Enum):\n    UP = 1\nWay.UP.value, Way(1).name",
        "import typing\nclass A(typing.NamedTuple):\n    x: int\nA(1)._replace(x=2)",
        "import abc\nclass A(abc.ABC):\n    @abc.abstractmethod\n    def f(self): ...",
        "import copy\nclass A: pass\ncopy.deepcopy([A(), np.eye(2)])",
        "import collections, copy\ncopy.deepcopy(collections.Counter('ab')).most_common(1)",
        "import sys\nsys.setrecursionlimit(10**6)\nprint('x', file=sys.stderr)",
        "import random\nrandom.seed(4), np.random.shuffle([1, 2]), np.random.default_rng()",
        "import os, json, re, time\nre.compile('a+').findall(json.dumps([time.time()]))",
        "np.empty(3), np.mean([]), np.unique([1]), np.median([1.5]), str(np.eye(2)), id(np)",
        "import operator\noperator.attrgetter('size')(np.eye(2)), getattr(np, 'rot' + '90')",
        "np.seterr(all='raise'), type(np).__name__",
        "for _ in range(2): pass",
        "MISSING = object()\nassert isinstance(MISSING, object) and MISSING != object()",
        "np.ma.masked_equal(np.eye(2), 0).max(axis=0).filled(0), np.char.upper(['a'])",
        "import collections.abc\n@collections.abc.Sequence.register\nclass A: pass",
        "import os, sys\ndef main(): os.path.join(sys.argv[1])",
        "from types import SimpleNamespace\nimport sys\nSimpleNamespace(path=[]).path",
        "import collections, typing, dataclasses\n'{}'.format([].copy())",
        "import sys\nfrom arcfast import dsl\npath = []\ndef search(): pass\ndef test(): pass",
        "class A:\n    def __eq__(self, other): return self.__dict__ == other.__dict__\nvars(A())",
        "import sys\nif __name__ == '__main__':\n    sys.path, sys.argv",
        "import warnings\nwarnings.filterwarnings('error'), 'x' in locals(), globals()",
        "match 1:\n    case int(real=x): pass",
        "; ".join(f"v{i} = 1" for i in range(300)) + "; import math",
    ],
    ids=lambda top: top[-40:],
)
def test_ordinary_code_shares(sandbox, top):
    assert result_of(sandbox, f"{top}\n{IDENTITY}") == GRID.tolist()
    assert shares(sandbox, top)


@pytest.mark.parametrize(
    "top",
    [
        "np.sum = 1",
        "del np.sum",
        "np.rot90.calls = 0",
        "import collections\ncollections.Counter.top = 1",
        "np.r_.axis = 1",
        "def f():\n    return lambda: [x.__globals__ for x in y]",
        "np.typecodes",
        "np.ｔypecodes",  # noqa: RUF001 (Python reads this as the name above)
        "from numpy import typecodes as zeros",
        "from numpy import *\nsctypeDict",
        "import numpy.polynomial as zeros",
        "import os\nos.environ",
        "import sys\nsys.modules",
        "import typing\ntyping.sys",
        "import copy\ncopy.dispatch_table",
        "getattr(np, 'type' + 'codes')",
        "import operator\noperator.attrgetter('rot90.__' + 'wrapped__')",
        "np.lib.stride_tricks.as_strided",
        "__builtins__",
        "vars(np)",
        "import collections.abc\ncollections.abc.Sequence.register(np.ndarray)",
        "np.ma.core.default_filler",
        "np.__dict__",
        "from numpy import (\n    zeros,\n    typecodes,\n)",
        "if __name__ == '__main__':\n    pass\nelse:\n    np.typecodes",
        "import sys\nsys.stdout = None",
        "from os import *",
        "import os.path as p",
        "from numpy.lib import npyio",
        "import scipy\nscipy.ndimage._ni_support",
        "__import__",
        "class A:\n    def __del__(self): pass",
        "match np:\n    case object(typecodes=x): pass",
        "; ".join(f"v{i} = 1" for i in range(300)) + "; import os; os.environ",
    ],
    ids=lambda top: top[-40:],
)
def test_anything_that_could_change_the_worker_does_not(sandbox, top):
    assert not shares(sandbox, top)


def test_the_benchmarks_programs_share_and_give_what_plain_python_gives(sandbox):
    sources = [source for source in varied_programs() if "random" not in source]
    assert forks(sandbox, sources) == 0
    got = [results(row) for row in sandbox.run(sources, [GRID])]
    assert got == [[grid.tolist()] for [grid] in unprotected(sources, [GRID])]


def test_the_others_cost_one_fork_for_each_task(sandbox):
    assert forks(sandbox, [IDENTITY] * 50, tasks=3) == 0
    assert forks(sandbox, [IDENTITY, "exec('')\n" + IDENTITY] * 3, tasks=2) == 6
    assert forks(sandbox, ["import os\nos.sep\n" + IDENTITY, IDENTITY], tasks=20) == 20 + 2
    assert forks(sandbox, [IDENTITY] * 3, fresh=True) == 3
