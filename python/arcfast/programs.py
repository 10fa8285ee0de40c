"""Native programs: parsed from Python, then run and scored in batches in C++."""

import ast
import reprlib
import textwrap
from typing import Any, TypeAlias

from arcfast._core import OPERATORS, Program
from arcfast._core import run_programs as run
from arcfast._core import score_programs as score

__all__ = ["Program", "parse", "run", "score"]

_Names: TypeAlias = dict[str, Any]

# The node that Python's parser makes of each binary operator in the table.
_SIGNS: dict[type[ast.AST], str] = {
    type(node.ops[0] if isinstance(node, ast.Compare) else vars(node)["op"]): sign
    for sign in OPERATORS.keys() - {"~"}
    for node in [ast.parse(f"a {sign} b", mode="eval").body]
}
_NEGATED_SIGNS: dict[type[ast.AST], str] = {ast.NotEq: "==", ast.LtE: ">", ast.GtE: "<"}


def parse(source: str, /, **parts: Program) -> Program:
    """The program for a whole printed `transform`, or for an expression such as `"flip(grid)"`.

    Keywords name other programs that the source may use. Nothing is executed.
    """
    try:
        # Editors may leave a byte-order mark, which `read_text` keeps.
        module = ast.parse(textwrap.dedent(source.removeprefix("\ufeff")).strip())
        program = _read_module(module.body, parts)
    except SyntaxError as error:
        problem = f"is not an expression or a program: {error.msg} (line {error.lineno})"
        raise ValueError(f"{reprlib.repr(source)} {problem}") from None
    except (RecursionError, MemoryError):  # the parser raises either
        raise ValueError(f"{reprlib.repr(source)} is nested too deeply") from None
    if not isinstance(program, Program):
        raise ValueError(f"{reprlib.repr(source)} is a constant, not a program")
    return program


def _read_module(statements: list[ast.stmt], parts: _Names) -> Any:
    if len(statements) == 1 and isinstance(statements[0], ast.Expr):
        return _build(statements[0].value, {"grid": Program(), **parts})
    match [statement for statement in statements if not _has_no_effect(statement)]:
        case [ast.FunctionDef(name="transform", decorator_list=[]) as function]:
            match function.args:
                case ast.arguments(posonlyargs=[], args=[grid], kwonlyargs=[]):
                    return _read_body(function.body, {**parts, grid.arg: Program()})
    raise ValueError("a program is one function, `transform(grid)`, and imports from arcfast.dsl")


def _has_no_effect(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant()):
            return True
        case ast.ImportFrom(module="arcfast" | "arcfast.dsl", names=names):
            return not any(name.asname for name in names)
    return False


def _read_body(statements: list[ast.stmt], names: _Names) -> Any:
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                names[name] = _build(value, names)
            case ast.Return(value=ast.expr() as value):
                return _build(value, names)
            case _ if not _has_no_effect(statement):
                raise ValueError(f"{_quoted(statement)} is not `name = ...` or `return ...`")
    raise ValueError("transform returns nothing")


def _build(node: ast.expr, names: _Names) -> Any:
    match node:
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(ast.Name(id="dsl"), name)):
            return Program.call(
                name,
                *(_build(argument, names) for argument in node.args),
                **{str(keyword.arg): _build(keyword.value, names) for keyword in node.keywords},
            )
        case ast.UnaryOp(ast.Invert(), operand):
            return _apply_operator("~", _build(operand, names))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            operands = _build(left, names), _build(right, names)
            if type(sign) in _SIGNS:
                return _apply_operator(_SIGNS[type(sign)], *operands)
            if type(sign) in _NEGATED_SIGNS:
                return _apply_operator("~", _apply_operator(_NEGATED_SIGNS[type(sign)], *operands))
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise ValueError(f"{_quoted(node)} is not a call, a program or a constant") from None


def _apply_operator(sign: str, *operands: object) -> Program:
    """Several operations print as `==`. The first in the table that takes the operands is meant."""
    for name in OPERATORS[sign]:
        try:
            return Program.call(name, *operands)
        except (TypeError, ValueError) as error:
            problem = error
    raise ValueError(f"`{sign}` has the wrong operands: {problem}")


def _quoted(node: ast.AST) -> str:
    return repr(textwrap.shorten(ast.unparse(node), 60))
