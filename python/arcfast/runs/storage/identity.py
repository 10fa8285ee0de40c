"""What makes two commands the same run, and when a second one has more to do."""

import math
from collections.abc import Mapping
from typing import Any

from arcfast.solver.result import StopReason

# Settings that are stored only when they are used, so that their absence is a value too.
_OPTIONAL: dict[str, Any] = {"start": None}


def changed_settings(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Both values of each setting that differs, by dotted name.

    A setting that one side lacks counts as equal, so that a release can add settings.
    """
    changes: dict[str, tuple[Any, Any]] = {}
    old, new = {**_OPTIONAL, **old}, {**_OPTIONAL, **new}
    for name in sorted(old.keys() & new.keys()):
        if isinstance(old[name], dict) and isinstance(new[name], dict):
            inner = changed_settings(old[name], new[name])
            changes |= {f"{name}.{key}": values for key, values in inner.items()}
        elif old[name] != new[name]:
            changes[name] = (old[name], new[name])
    return changes


def known_settings(stored: dict[str, Any], version: str) -> dict[str, Any]:
    """Drops what says nothing: runs of 0.1.0 hold `auto.strategy = "evolve"`, chosen or not."""
    if version != "0.1.0" or stored.get("auto", {}).get("strategy") != "evolve":
        return stored
    return stored | {"auto": {k: v for k, v in stored["auto"].items() if k != "strategy"}}


def can_get_further(
    reason: StopReason, then: Mapping[str, float | None], now: Mapping[str, float | None]
) -> bool:
    """Whether a task that stopped under the limits of `then` can get further under `now`."""
    if reason not in now:
        return not reason.final
    old, new = (math.inf if limit is None else limit for limit in (then[reason], now[reason]))
    return new > old
