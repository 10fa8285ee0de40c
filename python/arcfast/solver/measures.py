"""Measures of a program's text: the complexity penalty and simplicity."""

import ast
from contextlib import suppress

from arcfast.solver.candidate import Program
from arcfast.solver.settings import FitnessSettings


def penalty(program: Program, weights: FitnessSettings) -> float:
    """What is taken from fitness for signs of memorising."""
    if not isinstance(program, str):
        return min(weights.max_penalty, weights.bit_penalty * program.cost)
    tree = _parse(program)
    if tree is None:
        return weights.syntax_penalty
    return min(weights.max_penalty, sum(_node_penalty(node, weights) for node in ast.walk(tree)))


def simplicity(source: str) -> float:
    """From 0 to 1: higher for fewer literals, fewer hard-coded colours and shorter code.

    Every number counts as a literal; each distinct one from 2 to 9 counts as a colour, since
    0 and 1 are mostly background, indices and steps.
    """
    tree = _parse(source)
    if tree is None:
        return 0.0
    numbers = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and type(node.value) in (int, float)
    ]
    colors = set(numbers).intersection(range(2, 10))
    return (
        0.2 / (1 + len(numbers) / 20) + 0.4 / (1 + len(colors) / 2) + 0.4 / (1 + len(source) / 3000)
    )


def _parse(source: str) -> ast.AST | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse(source)
    return None


def _node_penalty(node: ast.AST, weights: FitnessSettings) -> float:
    match node:
        case ast.If():
            return weights.if_penalty
        case ast.Compare():
            return weights.comparison_penalty
        case ast.List(elts=entries) | ast.Tuple(elts=entries) | ast.Dict(values=entries):
            return weights.literal_penalty * (len(entries) > weights.long_literal)
    return 0.0
