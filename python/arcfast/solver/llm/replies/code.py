"""Recovers programs from untidy replies. The code is parsed, never run."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arcfast.models import Reply
from arcfast.solver.evaluation.measures import parse_python
from arcfast.solver.llm.replies.prose import LONGEST_NOTE, Unusable, without_thinking

_FENCE = re.compile(r"(?:```+|~~~+)(?:[\w+-]*[ \t]*$)?", re.M)
_STATEMENT_BEGINS = re.compile(r"(?<=\n)(?=[^\s)\]}#])")
_ENTRY = re.compile(r"(transform|solve|solution)\w*")
_DEFINITIONS = (
    ast.FunctionDef,
    ast.ClassDef,
    ast.Import,
    ast.ImportFrom,
    ast.Assign,
    ast.AnnAssign,
)
# Assembling one program reads the whole reply, and a model can repeat itself without end.
_MOST_REPEATS = 8
_LABEL = r"^[ #*]*{}[ *]*:\**"
_RULE = re.compile(_LABEL.format("Rule"), re.I | re.M)
_CHANGE = re.compile(_LABEL.format("Change") + r"(.*)", re.I | re.M)


class ParsedProgram(NamedTuple):
    source: str
    explanation: str
    change: str


@dataclass(eq=False)
class _Statement:
    """One at the top level, with the comments above it."""

    text: str
    node: ast.stmt

    @cached_property
    def binds(self) -> set[str]:
        match self.node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                return {name}
            case ast.Import(names=names) | ast.ImportFrom(names=names):
                return {alias.asname or alias.name.partition(".")[0] for alias in names}
        return self.names(ast.Store)

    def names(self, use: type[ast.expr_context]) -> set[str]:
        nodes = ast.walk(self.node)
        return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use)}

    @cached_property
    def needs(self) -> set[str]:
        parameters = {n.arg for n in ast.walk(self.node) if isinstance(n, ast.arg)}
        return self.names(ast.Load) - self.names(ast.Store) - parameters


def read_programs(reply: Reply, count: int) -> list[ParsedProgram]:
    """The last `count` programs: any before them are drafts."""
    whole = reply.finish == "complete"
    text = without_thinking(reply)
    found = _programs(text, whole, count)
    if whole and not found and text != reply.text:  # it may all be inside the thinking
        found = _programs(reply.text, whole, 1)
    if found:
        return found
    if re.search(r"\bdef transform\b", text):
        raise Unusable("syntax_error")
    raise Unusable("no_transform" if "def " in text else "no_code" if text.strip() else "empty")


def _programs(text: str, whole: bool, count: int) -> list[ParsedProgram]:
    """Text and fenced code alternate. Where that finds nothing, the text is searched too."""
    parts = _FENCE.split(text)
    if not whole:
        parts[-1] = ""  # code that breaks off can still parse
    blocks = [_statements(part) for part in parts[1::2]]
    if any(map(_entries, blocks)):
        return _assemble(blocks, parts[::2], count)
    blocks = [_statements(part) for part in parts]
    proses = [re.split(r"(?m)^(?:def|import|from) ", part)[0] for part in parts]
    return _assemble(blocks, proses, count)


def _assemble(
    blocks: Sequence[list[_Statement]], proses: Sequence[str], count: int
) -> list[ParsedProgram]:
    entries, explanation, change = [], "", ""
    for index, (block, prose) in enumerate(zip(blocks, proses, strict=False)):
        # Words before a later block replace the earlier ones only if they too state a rule.
        if _RULE.search(prose) or not explanation or len(prose.strip()) > len(explanation) / 2:
            explanation = _CHANGE.sub("", _RULE.split(prose)[-1]).strip()[-LONGEST_NOTE:]
        change = "".join(_CHANGE.findall(prose)[-1:]).strip()[:LONGEST_NOTE] or change
        entries += [(entry, index, explanation, change) for entry in _entries(block)]
    found: dict[str, ParsedProgram] = {}
    for entry, index, explanation, change in entries[::-1][: count + _MOST_REPEATS]:
        nearest_first = [*blocks[:index][::-1], *blocks[index + 1 :]]
        elsewhere = [statement for other in nearest_first for statement in other]
        source = _source(entry, blocks[index], elsewhere)
        found.setdefault(source, ParsedProgram(source, explanation, change))
        if len(found) == count:
            break
    return list(found.values())[::-1]


def _statements(code: str) -> list[_Statement]:
    """The top-level statements; of code mixed with prose or broken, the whole definitions."""
    code = textwrap.dedent(code)
    if (statements := _parsed(code)) is not None:
        return statements
    pieces = (_parsed(piece) or [] for piece in _pieces(code))
    return [s for piece in pieces for s in piece if isinstance(s.node, _DEFINITIONS)]


def _pieces(code: str) -> Iterator[str]:
    decorators = ""
    for piece in _STATEMENT_BEGINS.split(code):
        if piece.startswith("@"):
            decorators += piece
        else:
            yield decorators + piece
            decorators = ""


def _parsed(code: str) -> list[_Statement] | None:
    if (tree := parse_python(code)) is None:
        return None
    lines = code.split("\n")
    ends = [node.end_lineno or node.lineno for node in tree.body]
    return [
        _Statement("\n".join(lines[start:end]), node)
        for start, end, node in zip([0, *ends], ends, tree.body, strict=False)
    ]


def _entries(block: Sequence[_Statement]) -> list[_Statement]:
    """The functions named `transform`; failing that, those that plainly stand for it."""
    functions = [(s, s.node.name) for s in block if isinstance(s.node, ast.FunctionDef)]
    called = {name for statement, _ in functions for name in statement.needs}
    return [s for s, name in functions if name == "transform"] or [
        s for s, name in functions if _ENTRY.fullmatch(name) and name not in called
    ]


def _source(entry: _Statement, block: list[_Statement], elsewhere: list[_Statement]) -> str:
    """The entry with its block's other code, less any demonstration, and the helpers it needs."""
    rivals = set(_entries(block)) - {entry}
    banned = {name for other in (entry, *rivals) for name in other.binds}
    banned |= {"print", "input", "__name__"}
    kept = []
    for statement in block:
        is_function = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        if not is_function and statement.needs & banned:
            banned |= statement.binds
        elif statement not in rivals:
            kept.append(statement)
    kept = _helpers(kept, elsewhere) + kept
    source = "\n".join(statement.text for statement in kept).strip("\n") + "\n"
    [name] = entry.binds
    return re.sub(rf"\b{name}\b", "transform", source)


def _helpers(kept: list[_Statement], elsewhere: list[_Statement]) -> list[_Statement]:
    """The nearest definition of each name that is missing, after those that it needs in turn."""
    definitions = [s for s in elsewhere if isinstance(s.node, _DEFINITIONS)]
    nearest = {name: s for s in reversed(definitions) for name in s.binds}
    seen = {name for statement in kept for name in statement.binds}
    ordered = []
    # Depth first, with a stack of its own, since a chain of helpers can be very long.
    stack: list[str | _Statement] = [*sorted({n for s in kept for n in s.needs}, reverse=True)]
    while stack:
        if isinstance(item := stack.pop(), _Statement):
            ordered.append(item)
        elif item not in seen and (helper := nearest.get(item)):
            seen |= helper.binds
            stack += [helper, *sorted(helper.needs, reverse=True)]
    return ordered
