"""Fails if source files import each other in a circle, in Python or in C++.

A C++ header and the source file of the same name count as one.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp

CPP = Path(__file__).parents[1] / "cpp"


def python_imports() -> dict[str, set[str]]:
    graph = grimp.build_graph("arcfast", cache_dir=None)
    # `from arcfast import _core` reads as an import of the package, whose names load only on use.
    return {
        name: graph.find_modules_directly_imported_by(name) for name in graph.modules - {"arcfast"}
    }


def cpp_includes(root: Path) -> dict[str, set[str]]:
    includes: dict[str, set[str]] = {}
    for path in root.rglob("*.[ch]pp"):
        name = path.relative_to(root).with_suffix("").as_posix()
        found = re.findall(r'^#include "(.+)\.hpp"', path.read_text(), re.MULTILINE)
        includes.setdefault(name, set()).update(set(found) - {name})
    return includes


def main() -> None:
    try:
        for graph in (python_imports(), cpp_includes(CPP)):
            TopologicalSorter(graph).prepare()
    except CycleError as error:
        sys.exit("These import each other in a circle: " + " -> ".join(reversed(error.args[1])))


if __name__ == "__main__":
    main()
