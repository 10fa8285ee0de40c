"""Joins somebody's program, and the steps that the search added to it, into one file."""

import itertools
import re
import textwrap

from arcfast.operations import OPERATIONS

_HEADER = "def transform(grid):\n"
_OPERATIONS = frozenset(operation.name for operation in OPERATIONS)


def join(start: str, steps: str) -> str:
    """`steps` is a printed program in which `start` names the output of the start's `transform`.

    The start keeps its own text, but for the name of that function. The steps import inside their
    function, so that neither can hide a name of the other's.
    """
    imports, _, body = steps.partition(_HEADER)
    if body.strip() == "return start":
        return start
    words = set(re.findall(r"\w+", start))
    names = (f"given{number or ''}" for number in itertools.count())
    name = next(name for name in names if name not in words)
    call = f"start = np.array({name}(np.array(grid, np.int64)), np.int64)"
    opening = f"import numpy as np\n{imports.strip()}\n\n{call}\n"
    renamed = re.sub(r"\btransform\b", name, _with_imports(start, words)).rstrip()
    return f"{renamed}\n\n\n{_HEADER}{textwrap.indent(opening, '    ')}{body}"


def without_start(source: str) -> str:
    """What `join` added to a start, or all of any other program."""
    _, _, body = source.rpartition(_HEADER)
    call = re.search(r"^    start = np\.array\((given\d*)\(", body, re.MULTILINE)
    return f"# {call[1]} is your start function.\n{_HEADER}{body}" if call else source


def _with_imports(source: str, words: set[str]) -> str:
    """A program may use `np`, `dsl` and the operations unimported, but only in the sandbox."""
    unbound = {
        name
        for name in words & {"np", "dsl", *_OPERATIONS}
        if re.search(rf"(?<![\w.]){name}[.(]", source)
        and not re.search(rf"^(def|import|from)\b.*\b{name}\b", source, re.MULTILINE)
    }
    lines = ["import numpy as np\n"] * ("np" in unbound)
    lines += ["from arcfast import dsl\n"] * ("dsl" in unbound)
    if used := sorted(unbound & _OPERATIONS):
        lines.append(f"from arcfast.dsl import {', '.join(used)}\n")
    # Nothing may come before an import from the future.
    futures = re.finditer(r"^from __future__ .*\n", source, re.MULTILINE)
    at = max((future.end() for future in futures), default=0)
    return source[:at] + "".join(lines) + source[at:]
