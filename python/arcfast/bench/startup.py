"""Start-up: whole commands in a fresh process."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from arcfast.bench.case import Case, Contest, Rival, limit

_MIRROR = {
    "train": [
        {"input": [[1, 2, 0], [3, 0, 0]], "output": [[0, 2, 1], [0, 0, 3]]},
        {"input": [[4, 0], [5, 6], [7, 0]], "output": [[0, 4], [6, 5], [0, 7]]},
    ],
    "test": [{"input": [[8, 9, 1], [0, 0, 2]]}],
}


def _python(*arguments: str) -> str:
    command = [sys.executable, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _limit(name: str, script: str) -> Rival:
    return limit(name, partial(_python, "-c", script))


def _help(_: ExitStack) -> Contest:
    return Contest(partial(_python, "-m", "arcfast", "--help"), [_limit("starting Python", "")])


def _easy_task(stack: ExitStack) -> Contest:
    folder = Path(stack.enter_context(TemporaryDirectory()))
    task = folder / "mirror.json"
    task.write_text(json.dumps(_MIRROR))
    outputs = (str(folder / f"run{number}") for number in count())
    return Contest(
        lambda: _python("-m", "arcfast", "solve", str(task), "--out", next(outputs)),
        [_limit("importing NumPy", "import numpy")],
    )


def _import(_: ExitStack) -> Contest:
    ours = partial(_python, "-c", "import arcfast.dsl, arcfast.kernels")
    return Contest(ours, [_limit("importing NumPy", "import numpy")])


def cases() -> Iterator[Case]:
    yield Case("Start-up", "import dsl and kernels", _import, main=True)
    yield Case("Start-up", "arcfast --help", _help)
    yield Case("Start-up", "arcfast solve, one easy task", _easy_task, main=True)
