"""Writes the tables of docs/settings.md from the settings classes. Run it with .venv/bin/python."""

import json
from pathlib import Path
from typing import get_args

from arcfast.solver.settings import Settings, load_settings
from pydantic import BaseModel

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
MARKER = "<!-- scripts/settings_reference.py writes everything below. -->\n"


def page() -> str:
    introduction = PAGE.read_text().partition(MARKER)[0]
    with_model, without = Settings().model_dump(), load_settings().model_dump()
    tables = [table("Top level", Settings, with_model, without)]
    names: dict[type[BaseModel], list[str]] = {}
    for name, field in Settings.model_fields.items():
        if section := section_of(field.annotation):
            names.setdefault(section, []).append(name)
    for section, (name, *others) in names.items():
        title = ", ".join(f"`[{each}]`" for each in (name, *others))
        tables.append(table(title, section, with_model[name] or {}, without[name] or {}))
    return introduction + MARKER + "".join(tables)


def section_of(annotation: object) -> type[BaseModel] | None:
    kinds = (annotation, *get_args(annotation))
    return next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)


def table(title: str, section: type[BaseModel], usual: dict, model_free: dict) -> str:
    rows = [f"\n## {title}\n\n| Key | Default | Meaning |\n|---|---|---|\n"]
    for name, field in section.model_fields.items():
        if not field.description:
            continue
        default = "" if usual.get(name) is None else f"`{json.dumps(usual[name])}`"
        if model_free.get(name) != usual.get(name):
            default += f"; with no model, `{json.dumps(model_free[name])}`"
        choices = [f"`{value}`" for value in get_args(field.annotation) if isinstance(value, str)]
        listed = f" One of {', '.join(choices)}." if choices else ""
        rows.append(f"| `{name}` | {default} | {field.description}{listed} |\n")
    return "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page())
