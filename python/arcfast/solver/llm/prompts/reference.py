"""The DSL as prompts describe it: the operations that the programs on show call."""

import ast
from collections.abc import Iterator, Sequence

from arcfast.operations import OPERATIONS, Operation
from arcfast.solver.candidate import Candidate
from arcfast.solver.evaluation.measures import parse_python


def classic() -> list[str]:
    return [_line(operation, set()) for operation in OPERATIONS if operation.classic]


def used_by(candidates: Sequence[Candidate]) -> list[str]:
    trees = filter(None, (parse_python(candidate.source) for candidate in candidates))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    called = set(_called(nodes)) - own
    words: set[object] = {node.value for node in nodes if isinstance(node, ast.Constant)}
    return [_line(operation, words) for operation in OPERATIONS if operation.name in called]


def _called(nodes: Sequence[ast.AST]) -> Iterator[str]:
    """Not methods, such as a list's `count`."""
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("dsl"), name)):
                yield name


def _line(operation: Operation, words: set[object]) -> str:
    """With the meaning of each of its choices that is among `words`."""
    choices = "".join(
        f' "{choice}": {meaning}'
        for parameter in operation.parameters
        for choice, meaning in zip(parameter.choices, parameter.meanings, strict=True)
        if choice in words
    )
    return f"- {operation.signature}: {operation.description}{choices}"
