"""Builds the settings from the defaults, a TOML file and options."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arcfast.errors import InputError
from arcfast.solver.settings.schema import Settings

# Native proposals are so cheap that the evaluation budget, not a count of rounds, ends a search.
# They are also small steps, which gain from greedier choices of parent and from bolder mutations.
ENDLESS = 1_000_000
_MODEL_FREE: dict[str, Any] = {
    "swarm": {"iterations": ENDLESS},
    "evolve": {"iterations": ENDLESS, "sharpness": 150, "radical": 0.8},
    "single": {"rounds": ENDLESS, "radical": 0.7},
    "sample": {"count": ENDLESS},
    "ensemble": {"members": ("search", "swarm", "evolve"), "runs": 3},
}


def load_settings(config: str | Path | None = None, **options: Any) -> Settings:
    """The defaults, overridden by a TOML file, overridden by the options that are not None."""
    given = _merge(
        _read(Path(config)) if config else {},
        {name: value for name, value in options.items() if value is not None},
    )
    try:
        return Settings.model_validate(given if given.get("model") else _merge(_MODEL_FREE, given))
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, problem['loc']))}: " * bool(problem["loc"])
            + (
                "unknown setting" if problem["type"] == "extra_forbidden" else problem["msg"]
            ).removeprefix("Value error, ")
            for problem in error.errors()
        )
        raise InputError(f"bad settings{f' ({config})' if config else ''}: {problems}") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, as TOML must be; save it as UTF-8") from None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read settings from {path}: {error}") from None


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = base | over
    for name in base.keys() & over.keys():
        if isinstance(base[name], dict) and isinstance(over[name], dict):
            merged[name] = _merge(base[name], over[name])
    return merged
