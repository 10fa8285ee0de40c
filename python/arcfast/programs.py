"""Native programs: built from DSL expressions, then run and scored in batches in C++."""

import ast
from collections.abc import Mapping
from typing import Any

from arcfast._core import Program
from arcfast._core import run_programs as run
from arcfast._core import score_programs as score

__all__ = ["Program", "parse", "run", "score"]


def parse(expression: str, /, **parts: Program) -> Program:
    """The program for nested DSL calls on `grid`, such as `"rotate(flip(grid, 1), n=2)"`.

    Keywords name other programs that the expression may use. Nothing is executed.
    """
    try:
        tree = ast.parse(expression.strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"{expression!r} is not an expression: {error.msg}") from None
    program = _build(tree, {"grid": Program(), **parts})
    if not isinstance(program, Program):
        raise ValueError(f"{expression!r} is a constant, not a program")
    return program


def _build(node: ast.expr, names: Mapping[str, Program]) -> Any:
    match node:
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords):
            return Program.call(
                name,
                *(_build(argument, names) for argument in arguments),
                **{str(keyword.arg): _build(keyword.value, names) for keyword in keywords},
            )
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise ValueError(f"{ast.unparse(node)!r} is not a call, a program or a constant") from None
