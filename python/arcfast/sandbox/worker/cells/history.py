"""The source of the cells so far, for error messages and stand-alone programs."""

import ast
import linecache
import re
import traceback
from collections.abc import Iterator
from types import CodeType

from arcfast.sandbox.worker.results import ContractError, describe, line_of

_MOST_CALLERS = 3


class History:
    def __init__(self) -> None:
        self._sources: dict[str, str] = {}  # by file name
        self._latest = ""

    def add(self, source: str) -> str:
        """Gives the new cell's file name."""
        name = self._latest = f"<cell {len(self._sources) + 1}>"
        source = self._sources[name] = re.sub(r"\r\n?", "\n", source)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        return name

    def explain(self, error: BaseException) -> str:
        """The error, its line, and the lines that called that."""
        frames = traceback.walk_tb(error.__traceback__)
        places = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1, "<module>"))
        ours = [place for place in reversed(places) if place[0] in self._sources]
        if not ours or isinstance(error, ContractError):
            return describe(error)
        # A comprehension is a call from its own line, and recursion repeats one.
        lines = list({place[:2]: place for place in ours}.values())[: 1 + _MOST_CALLERS]
        first, *callers = (self._place(*place) for place in lines)
        return "\n  called from ".join([f"{describe(error)} ({first})", *callers])

    def function(self, code: CodeType) -> tuple[ast.FunctionDef | ast.Lambda, str]:
        """The definition that was compiled to this code, and its cell's source."""
        source = self._sources[code.co_filename]
        nodes = [node for node in ast.walk(ast.parse(source)) if _defines(node, code)]
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
        return functions[-1], source  # the innermost

    def classes(self, name: str) -> Iterator[tuple[ast.ClassDef, str]]:
        """The definitions of classes with this name, latest first."""
        for source in reversed(self._sources.values()):
            if re.search(rf"\bclass\s+{re.escape(name)}\b", source):
                try:
                    nodes = list(ast.walk(ast.parse(source)))
                except SyntaxError:
                    continue
                for node in reversed(nodes):
                    if isinstance(node, ast.ClassDef) and node.name == name:
                        yield node, source

    def _place(self, cell: str, number: int, function: str) -> str:
        where = "" if cell == self._latest else " of an earlier cell"
        where += "" if function.startswith("<") else f", in {function}"
        return f"line {number}{where}: {line_of(self._sources[cell], number)}"


def first_line(node: ast.FunctionDef | ast.ClassDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return (node.name, first_line(node)) == (code.co_name, code.co_firstlineno)
    if not isinstance(node, ast.Lambda) or code.co_name != "<lambda>":
        return False
    # Several may share a line, but only one has a body that holds all the instructions.
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if d]
    return node.lineno == code.co_firstlineno and all(
        start <= first and last <= end
        for first, last in spans
        if (first, last) != ((node.lineno, node.col_offset), end)
    )


history = History()
