"""Writes the tables of docs/settings.md from the settings classes. Run it with .venv/bin/python."""

import json
import sys
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from arcfast.models.settings import CallSettings, ModelSettings
from arcfast.solver.settings import Settings, load_settings
from arcfast.solver.settings.loading import ENDLESS
from pydantic import BaseModel

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
MARKER = "<!-- scripts/settings_reference.py writes everything below. -->\n"
CALLS = "How the main model is called; see [Models](models.md#settings)."
OTHER_MODELS = (
    "Each of these sections is optional, and names another model. It also takes every key of\n"
    "`[calls]`, with the default given there."
)


def page() -> str:
    model_free = load_settings().model_dump()
    parts = ["\n## Top level\n", table(Settings, model_free)]
    other_models = []
    for name, field in Settings.model_fields.items():
        if (section := section_of(field.annotation)) is ModelSettings:
            other_models.append(f"- `[{name}]`: {field.description}\n")
        elif section:
            about = CALLS if section is CallSettings else section.__doc__
            if not about:
                sys.exit(f"{section.__name__} needs a docstring, to introduce its table")
            parts += [f"\n## `[{name}]`\n\n{about}\n", table(section, model_free[name])]
    parts += [f"\n## Other models\n\n{OTHER_MODELS}\n\n", *other_models]
    parts.append(table(ModelSettings, {}, leave_out=CallSettings.model_fields))
    return PAGE.read_text().partition(MARKER)[0] + MARKER + "".join(parts)


def section_of(annotation: object) -> type[BaseModel] | None:
    kinds = (annotation, *get_args(annotation))
    return next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)


def table(
    section: type[BaseModel], model_free: dict[str, Any], leave_out: Container[str] = ()
) -> str:
    """`model_free` has the section's defaults for a run without a model."""
    rows = ["\n| Key | Default | Meaning |\n|---|---|---|\n"]
    for name, field in section.model_fields.items():
        if name in leave_out or section_of(field.annotation):
            continue
        if not field.description:
            sys.exit(f"{section.__name__}.{name} needs Field(description=...)")
        default = "required" if field.is_required() else shown(field.default)
        if model_free.get(name, field.default) != field.default:
            default += f"; with no model, {shown(model_free[name])}"
        choices = ", ".join(f"`{choice}`" for choice in choices_of(field.annotation))
        listed = f" Choices: {choices}." if "," in choices else ""
        rows.append(f"| `{name}` | {default} | {field.description}{listed} |\n")
    return "".join(rows)


def shown(value: object) -> str:
    if value == ENDLESS:
        return "a million"
    return "" if value is None else f"`{json.dumps(value)}`"


def choices_of(annotation: object) -> Iterator[str]:
    """Also those inside an optional value or a list."""
    for argument in get_args(annotation):
        yield from [argument] if get_origin(annotation) is Literal else choices_of(argument)


if __name__ == "__main__":
    PAGE.write_text(page())
