"""Writes a function from the cells as a program that stands alone.

Functions and classes keep their text. Any other value that they use is written as it is now, so the
program repeats none of the work that made it.
"""

import __future__

import ast
import copyreg
import dis
import inspect
import re
import sys
import textwrap
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import _lru_cache_wrapper
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from arcfast import dsl
from arcfast.sandbox.allowed import DSL_NAMES
from arcfast.sandbox.records import MAX_PROGRAM_BYTES
from arcfast.sandbox.worker.cells.history import first_line, history
from arcfast.sandbox.worker.cells.search_answer import SearchAnswer
from arcfast.sandbox.worker.namespace import BUILTINS, MODULE, NAMESPACE

_DISPLAYS = ("show", "check", "help")  # a program has nobody to show things to
_ENTRY = re.compile(r"(?<![\w.])transform\b")


class Unwritable(Exception):
    """The message says what has no source."""


def standalone(function: Callable[..., Any]) -> str:
    """A file that defines `transform`. Whether it behaves as the function does is unchecked."""
    if isinstance(function, SearchAnswer):
        return function.source
    writer = _Writer()
    try:
        name = writer.expression(function)
        writer.finish()
    except RecursionError:
        raise Unwritable("a value that it uses holds itself") from None
    parts = writer.parts
    if name != "transform":
        *parts, name = (_ENTRY.sub("transform_", part) for part in (*parts, name))
        parts.append(f"def transform(grid):\n    return {name}(grid)")
    source = "\n\n\n".join(filter(None, ["\n".join(sorted(writer.imports)), *parts])) + "\n"
    if len(source) > MAX_PROGRAM_BYTES:
        raise Unwritable("the values that it uses are too large")
    return source


class _Writer:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.parts: list[str] = []
        self._written: set[str] = set()  # global names
        self._later: deque[str] = deque()  # those that are needed only once a function is called
        self._made: dict[int, tuple[str, object]] = {}  # by id, with the value to keep it unique

    def finish(self) -> None:
        answer_lists = set()
        while self._later:
            name = self._later.popleft()
            value = NAMESPACE.get(name)
            if (
                isinstance(value, list)
                and value
                and all(isinstance(v, SearchAnswer) for v in value)
            ):
                answer_lists.add(name)
            else:
                self._global(name)
        # Of a search's answers, `found[0](grid)` needs only one.
        for name in sorted(answer_lists - self._written):
            uses = re.findall(rf"(?<![\w.]){name}\b(?:\[(\d+)\])?", "\n".join(self.parts))
            answers = NAMESPACE[name]
            if all(uses):
                answers = {n: answer for n, answer in enumerate(answers) if str(n) in uses}
            self.parts.append(f"{name} = {self.expression(answers)}")

    def expression(self, value: Any) -> str:
        """Python for the value, after writing whatever that needs."""
        kind = type(value)
        if value is None or value is ... or kind in (bool, int, str, bytes, range, slice):
            return repr(value)
        if kind is float:
            return repr(value) if np.isfinite(value) else f"float('{value}')"
        if isinstance(value, np.generic):
            return self.expression(value.item())
        if kind is np.ndarray and value.size:
            return f"{self._module(np)}.array({self.expression(value.tolist())}, '{value.dtype}')"
        if kind is list:
            return f"[{self._all(value)}]"
        if kind is tuple:
            return f"({self._all(value)}{',' * (len(value) == 1)})"
        if kind is set and value:
            return f"{{{self._all(value)}}}"
        if kind is dict:
            pairs = (f"{self.expression(k)}: {self.expression(v)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, ModuleType):
            return self._module(value)
        if isinstance(value, MethodType):
            return f"{self.expression(value.__self__)}.{value.__name__}"
        if home := _home(value):
            return f"{self._module(home[0])}.{home[1]}".removeprefix("builtins.")
        if _is_global_definition(value):
            self._global(value.__name__)
            return str(value.__name__)
        if id(value) not in self._made:
            self._made[id(value)] = self._make(value), value
        return self._made[id(value)][0]

    def _all(self, values: Iterable[Any]) -> str:
        return ", ".join(map(self.expression, values))

    def _module(self, module: ModuleType) -> str:
        if module is np:
            self.imports.add("import numpy as np")
            return "np"
        if module.__name__ != "builtins":
            self.imports.add(f"import {module.__name__}")
        return module.__name__

    def _global(self, name: str) -> None:
        if name in self._written:
            return
        self._written.add(name)
        value: Any = NAMESPACE.get(name, BUILTINS.get(name))
        given = value is BUILTINS.get(name)
        if given and name in _DISPLAYS:
            self.parts.append(f"def {name}(*_, **__):\n    pass")
        elif given and name in ("search", "submit"):
            raise Unwritable(f"it calls {name}")
        elif isinstance(value, ModuleType):
            package = value.__name__
            self.imports.add(f"import {package}" + f" as {name}" * (name != package))
        elif (
            given and name not in (*DSL_NAMES, "examples", "test_inputs") and name not in NAMESPACE
        ):
            return  # one of Python's own, or undefined
        elif (home := _home(value)) and home[1] == name:
            self.imports.add(f"from {home[0].__name__} import {name}")
        elif _is_global_definition(value) and value.__name__ == name:
            self.parts.append(self._definition(value))
        else:
            self.parts.append(f"{name} = {self.expression(value)}")

    def _make(self, value: Any) -> str:
        """Writes statements that build the value, and gives the name that they leave it in."""
        if isinstance(value, SearchAnswer):
            body = re.sub(r"(?m)^from \S+ import (\*|annotations)$", "", value.source)
            return self._factory("found", f"{ast.unparse(ast.parse(body))}\nreturn transform")
        if isinstance(value, _lru_cache_wrapper):
            self.imports.add("import functools")
            return self._assign(f"functools.cache({self.expression(value.__wrapped__)})")
        if isinstance(value, FunctionType):
            return self._closure(value)
        if isinstance(value, type):
            return self._factory("class", f"{self._definition(value)}\nreturn {value.__name__}")
        return self._rebuild(value)

    def _closure(self, function: FunctionType) -> str:
        code, text = function.__code__, self._definition(function)
        name = "function" if code.co_name == "<lambda>" else code.co_name
        lines = [f"{name} = {text}" if code.co_name == "<lambda>" else text]
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if cell.cell_contents is not function:
                lines.append(f"{variable} = {self.expression(cell.cell_contents)}")
        return self._factory(name, "\n".join([*lines, f"return {name}"]))

    def _rebuild(self, value: Any) -> str:
        """By the recipe that the value gives to `pickle`."""
        try:
            recipe: list[Any] = [*value.__reduce_ex__(2), None, None, None]
            make, arguments, state, items, pairs = recipe[:5]
            if make is vars(copyreg)["__newobj__"]:
                call = f"{self.expression(arguments[0])}.__new__"
            else:
                call = self.expression(make)
        except (TypeError, ValueError):
            raise Unwritable(f"it uses a {type(value).__name__} object") from None
        name = self._assign(f"{call}({self._all(arguments)})")
        self._made[id(value)] = name, value  # what it holds may refer back to it
        lines = [f"{name}.append({self.expression(item)})" for item in items or ()]
        lines += [f"{name}[{self.expression(k)}] = {self.expression(v)}" for k, v in pairs or ()]
        if state is not None and hasattr(value, "__setstate__"):
            lines.append(f"{name}.__setstate__({self.expression(state)})")
        elif state is not None:
            for fields in state if isinstance(state, tuple) else [state]:
                for pair in (fields or {}).items():
                    lines.append(f"object.__setattr__({name}, {self._all(pair)})")
        self.parts += filter(None, ["\n".join(lines)])
        return name

    def _assign(self, expression: str) -> str:
        name = f"_value{len(self.parts) + 1}"
        self.parts.append(f"{name} = {expression}")
        return name

    def _factory(self, title: str, body: str) -> str:
        """A scope of its own keeps the names in `body` from clashing."""
        name = f"_{title}{len(self.parts) + 1}"
        self.parts.append(
            f"def _make{name}():\n{textwrap.indent(body, '    ')}\n\n\n{name} = _make{name}()"
        )
        return name

    def _definition(self, value: Any) -> str:
        """The text of a function or class. The global names that it reads get written too."""
        if isinstance(value, type):
            text, local = self._class_text(value), ()
        else:
            text, local = self._function_text(value), value.__code__.co_freevars
        for name, at_once in _globals_read(text, local):
            if at_once:
                self._global(name)
            else:
                self._later.append(name)
        return text

    def _class_text(self, kind: type) -> str:
        for node, source in history.classes(kind.__name__):
            return _text(node, source)
        if fields := getattr(kind, "_fields", None):
            self.imports.add("import collections")
            return f"{kind.__name__} = collections.namedtuple({kind.__name__!r}, {fields})"
        raise Unwritable(f"the class {kind.__name__} has no source")

    def _function_text(self, function: FunctionType) -> str:
        """Without decorators: the function that they made is a closure around this one."""
        try:
            node, source = history.function(function.__code__)
        except LookupError:
            raise Unwritable(f"the function {function.__name__} has no source") from None
        if function.__code__.co_flags & __future__.annotations.compiler_flag:
            self.imports.add("from __future__ import annotations")  # it sorts before the others
        given = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
            if not any(isinstance(part, ast.Name) for each in given for part in ast.walk(each)):
                return _text(node, source)
        # Defaults were worked out when it was defined, from variables that may since have changed.
        keywords = function.__kwdefaults__ or {}
        node.args.defaults = [self._node(value) for value in function.__defaults__ or ()]
        node.args.kw_defaults = [
            self._node(keywords[each.arg]) if each.arg in keywords else None
            for each in node.args.kwonlyargs
        ]
        return ast.unparse(node)

    def _node(self, value: object) -> ast.expr:
        return ast.parse(self.expression(value), mode="eval").body


def _text(node: ast.FunctionDef | ast.ClassDef, source: str) -> str:
    """As it was written, with its comments, unless it was indented."""
    if node.col_offset:
        return ast.unparse(node)
    return "\n".join(source.split("\n")[first_line(node) - 1 : node.end_lineno])


def _home(value: Any) -> tuple[ModuleType, str] | None:
    """The library module and name that lead to the value."""
    name = getattr(value, "__name__", None)
    if not isinstance(name, str):
        return None
    parts = str(getattr(value, "__module__", "")).split(".")
    if parts[:2] == ["arcfast", "sandbox"]:
        return None
    packages = (sys.modules.get(".".join(parts[:end])) for end in range(1, len(parts) + 1))
    for module in (dsl, np, sys.modules.get(parts[0].lstrip("_")), *packages):
        if module and module is not MODULE and vars(module).get(name) is value:
            return module, name
    return None


def _is_global_definition(value: object) -> bool:
    if isinstance(value, FunctionType):
        if value.__closure__ or value.__name__ != value.__code__.co_name:
            return False
    elif not isinstance(value, type):
        return False
    return NAMESPACE.get(value.__name__) is value


def _globals_read(text: str, local: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is read as soon as the definition runs."""
    text = re.sub(r"\bnonlocal\b", "global", text) if local else text  # it is compiled unenclosed
    codes = [compile(text, "", "exec", dont_inherit=True)]
    for code in codes:
        codes += (constant for constant in code.co_consts if isinstance(constant, CodeType))
        for step in dis.get_instructions(code):
            is_read = step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            if is_read and step.argval not in (*local, "__name__"):
                yield step.argval, not code.co_flags & inspect.CO_OPTIMIZED
