"""Writes the type stub and the reference page of arcfast.dsl. Run it as scripts/generate-dsl."""

import subprocess
import sys
import textwrap
from pathlib import Path

from arcfast.operations import OPERATIONS, Operation, Parameter

ROOT = Path(__file__).resolve().parent.parent
STUB = ROOT / "python/arcfast/dsl.pyi"
PAGE = ROOT / "docs/dsl.md"
MARKER = "<!-- scripts/generate-dsl writes everything below from the operation table. -->\n"

LARGEST_CUT_SIDE = 128  # of a grid that is cut into Objects; a test holds this to the C++

STUB_HEADER = """\
# Written by scripts/generate-dsl from the operation table.
from collections.abc import Callable, Sequence
from typing import Any, Literal, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import NDArray

from arcfast._core import Object as Object
from arcfast._core import Objects as Objects
from arcfast._core import _GridLike, _MaybeNone

class _Piece(TypedDict):
    color: int
    pixels: list[tuple[int, int]]
    bbox: tuple[int, int, int, int]
    subgrid: NDArray[np.integer[Any]]

"""
TAKES = {
    **dict.fromkeys(("Grid", "Picture", "Layer", "Measure", "Mask"), "_GridLike"),
    **dict.fromkeys(("Color", "Int"), "SupportsIndex"),
    "Objects": "Sequence[Object] | Object",
    "Table": "dict[int, int]",
    "Function": "Callable[[NDArray[np.uint8]], _GridLike | None]",
}
GIVES = {
    **dict.fromkeys(("Grid", "Picture"), "NDArray[Any]"),
    **dict.fromkeys(("Layer", "Measure"), "NDArray[np.int16]"),
    **dict.fromkeys(("Color", "Int"), "int"),
    "Mask": "NDArray[np.bool_]",
    "Objects": "Objects",
    "Table": "dict[int, int]",
    "Box": "tuple[int, int, int, int]",
    "Pair": "tuple[int, int]",
    "Centroid": "tuple[float, float]",
    "Pieces": "list[_Piece]",
}
# The page's heading for an operation of the search, by its result.
GROUPS = {
    "Objects": "Objects",
    "Mask": "Masks",
    "Measure": "Measures",
    "Layer": "Layers",
    "Picture": "Pictures",
    **dict.fromkeys(("Color", "Int"), "Colours and numbers"),
}

Choices = tuple[str, tuple[tuple[str, str], ...]]  # a parameter's name, and each choice's meaning


def cuts_a_grid(operation: Operation) -> bool:
    takes = [parameter.type for parameter in operation.parameters]
    return operation.result == "Objects" and "Objects" not in takes


def described(operation: Operation) -> str:
    limit = f" At most {LARGEST_CUT_SIDE} by {LARGEST_CUT_SIDE}."
    return operation.description + limit * cuts_a_grid(operation)


def annotated(parameter: Parameter) -> str:
    choices = parameter.choices
    hint = f"Literal{list(choices)}" if choices else TAKES[parameter.type]
    hint += " | None" * (parameter.default == "None")
    default = "" if parameter.default is None else f" = {parameter.default}"
    return f"{parameter.name}: {hint}{default}"


def definition(operation: Operation) -> str:
    parameters = ", ".join(map(annotated, operation.parameters))
    result = GIVES[operation.result] + " | _MaybeNone" * ("None" in operation.description)
    docstring = textwrap.indent(textwrap.fill(f'"""{described(operation)}"""', 96), "    ")
    return f"def {operation.name}({parameters}) -> {result}:\n{docstring}\n"


def stub() -> str:
    source = STUB_HEADER + "".join(map(definition, OPERATIONS))
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(STUB)]
    return subprocess.check_output(formatter, input=source, text=True, cwd=ROOT)


def users_of_choices() -> dict[Choices, list[str]]:
    """Parameters that share a list of choices share its entry on the page."""
    users: dict[Choices, list[str]] = {}
    for operation in OPERATIONS:
        for parameter in operation.parameters:
            if parameter.choices:
                users.setdefault(choices_of(parameter), []).append(operation.name)
    return users


def choices_of(parameter: Parameter) -> Choices:
    return parameter.name, tuple(zip(parameter.choices, parameter.meanings, strict=True))


def table(operations: list[Operation], users: dict[Choices, list[str]]) -> str:
    def taken(p: Parameter) -> str:
        return f"[Choice](#{p.name}-of-{users[choices_of(p)][0]})" if p.choices else p.type

    text = "| Call | Takes | Gives | Result |\n|---|---|---|---|\n"
    for operation in operations:
        takes = ", ".join(map(taken, operation.parameters))
        cells = f"`{operation.signature}`", takes, operation.result, described(operation)
        text += "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"
    return text


def choice_lists(users: dict[Choices, list[str]]) -> str:
    text = "\n## Choices\n\n`help()` on an operation gives these too.\n"
    for (name, meanings), (first, *others) in users.items():
        text += f"\n### `{name}` of `{first}`\n\n"
        if others:
            text += f"The same choices apply to {', '.join(f'`{each}`' for each in others)}.\n\n"
        text += "".join(f"- `{choice}`: {meaning}\n" for choice, meaning in meanings)
    return text


def page() -> str:
    users = users_of_choices()
    text = PAGE.read_text().partition(MARKER)[0] + MARKER
    text += "\n## Classic operations\n\n" + table([o for o in OPERATIONS if o.classic], users)
    text += "\n## Operations of the search\n\nThey are grouped by what they give.\n"
    for title in dict.fromkeys(GROUPS.values()):
        group = [o for o in OPERATIONS if not o.classic and GROUPS[o.result] == title]
        text += f"\n### {title}\n\n" + table(group, users)
    return text + choice_lists(users)


if __name__ == "__main__":
    STUB.write_text(stub())
    PAGE.write_text(page())
