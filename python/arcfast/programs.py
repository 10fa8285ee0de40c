"""Native programs: parsed from Python, then run and scored in batches in C++."""

import ast
import reprlib
import textwrap
from typing import Any, NamedTuple, TypeAlias

from arcfast._core import OPERATORS, Program
from arcfast._core import run_programs as run
from arcfast._core import score_programs as score
from arcfast.operations import OPERATIONS

__all__ = ["Program", "parse", "run", "score"]

# What each name in scope means: a Program, a constant, an _Inner or _OUTER.
_Names: TypeAlias = dict[str, Any]

# The node that Python's parser makes of each binary operator in the table.
_SIGNS: dict[type[ast.AST], str] = {
    type(node.ops[0] if isinstance(node, ast.Compare) else vars(node)["op"]): sign
    for sign in OPERATORS.keys() - {"~"}
    for node in [ast.parse(f"a {sign} b", mode="eval").body]
}
# Each operation's parameters, with their types.
_PARAMETERS = {each.name: {p.name: p.type for p in each.parameters} for each in OPERATIONS}
# These have no operation of their own: `a != b` is read as `~(a == b)`.
_NEGATED_SIGNS: dict[type[ast.AST], str] = {ast.NotEq: "==", ast.LtE: ">", ast.GtE: "<"}

# In an inner function's scope, this stands for each value that lies outside it.
_OUTER = object()


class _Inner(NamedTuple):
    """A function that is defined inside a program."""

    body: Any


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
            return _read_body(function.body, {**parts, _parameter(function): Program()})
    raise ValueError("a program is one function, `transform(grid)`, and imports from arcfast.dsl")


def _parameter(function: ast.FunctionDef | ast.Lambda) -> str:
    match function.args:
        case ast.arguments(posonlyargs=[], args=[grid], kwonlyargs=[]):
            return grid.arg
    raise ValueError("a program is one function, `transform(grid)`: a function takes just a grid")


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
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.FunctionDef(name=name) if isinstance(
                names.get(name), _Inner
            ):
                # Python would call the new one from the functions that were defined before it.
                raise ValueError(f"the function {name!r} cannot be defined again")
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                names[name] = _build(value, names)
            case ast.FunctionDef(name=name, decorator_list=[]):
                names[name] = _Inner(_read_body(statement.body, _scope(statement, names)))
            case ast.Return(value=ast.expr() as value):
                return _build(value, names)
            case _ if not _has_no_effect(statement):
                raise ValueError(f"{_quoted(statement)} is not `name = ...` or `return ...`")
    raise ValueError("transform returns nothing")


def _scope(function: ast.FunctionDef | ast.Lambda, names: _Names) -> _Names:
    """An inner function sees its own grid and other functions, but no outer value."""
    visible = {
        name: value if isinstance(value, _Inner) else _OUTER for name, value in names.items()
    }
    return {**visible, _parameter(function): Program()}


def _call(name: str, arguments: list[Any], keywords: _Names) -> Program:
    """A function and a step are both Programs to `Program.call`, so they are told apart here."""
    parameters = _PARAMETERS.get(name, {})
    for parameter, value in [*zip(parameters, arguments, strict=False), *keywords.items()]:
        if isinstance(value, _Inner) != (parameters.get(parameter) == "Function"):
            verb = "cannot" if isinstance(value, _Inner) else "must"
            raise TypeError(f"{parameter} {verb} be a function")

    def plain(value: Any) -> Any:
        return value.body if isinstance(value, _Inner) else value

    return Program.call(name, *map(plain, arguments), **{k: plain(v) for k, v in keywords.items()})


def _build(node: ast.expr, names: _Names) -> Any:
    match node:
        case ast.Lambda(body=body):
            return _Inner(_build(body, _scope(node, names)))
        case ast.Name(id=name) if names.get(name) is _OUTER:
            raise ValueError(f"an inner function cannot read {name!r}, which lies outside it")
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(ast.Name(id="dsl"), name)):
            return _call(
                name,
                [_build(argument, names) for argument in node.args],
                {str(keyword.arg): _build(keyword.value, names) for keyword in node.keywords},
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
