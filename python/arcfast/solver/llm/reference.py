"""The DSL as prompts describe it: the classic operations always, and others where they are used."""

from collections.abc import Container

from arcfast.operations import OPERATIONS, Operation


def classic() -> list[str]:
    return [_line(operation) for operation in OPERATIONS if operation.classic]


def further(names: Container[str]) -> list[str]:
    return [_line(o) for o in OPERATIONS if not o.classic and o.name in names]


def _line(operation: Operation) -> str:
    choices = "".join(
        f" `{parameter.name}` is one of: {', '.join(parameter.choices)}."
        for parameter in operation.parameters
        if parameter.choices and not operation.classic
    )
    return f"- {operation.signature}: {operation.description}{choices}"
