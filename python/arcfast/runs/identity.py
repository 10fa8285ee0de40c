"""What makes two commands the same run, and when a second one has more to do."""

import math
from collections.abc import Mapping
from typing import Any

from arcfast.solver.result import StopReason
from arcfast.solver.settings import Settings


def changed_settings(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Both values of each setting that differs, by dotted name. One that a side lacks is equal."""
    changes: dict[str, tuple[Any, Any]] = {}
    for name in sorted(old.keys() & new.keys()):
        if isinstance(old[name], dict) and isinstance(new[name], dict):
            inner = changed_settings(old[name], new[name])
            changes |= {f"{name}.{key}": values for key, values in inner.items()}
        elif old[name] != new[name]:
            changes[name] = (old[name], new[name])
    return changes


def task_limits(settings: Settings) -> dict[str, float | None]:
    """The limits on each task, under the stop reasons that they give. None is no limit."""
    counted = settings.model is None and settings.time is None
    timed = settings.model is None and settings.time is not None
    return {
        StopReason.TIME: settings.time,
        StopReason.CALLS: settings.max_calls,
        StopReason.EFFORT: settings.search.effort if settings.time is None else None,
        StopReason.EVALUATIONS: settings.native.evaluations if counted else None,
        StopReason.EFFORT: None if timed else settings.search.effort,
    }


def reopens(
    reason: StopReason, then: Mapping[str, float | None], now: Mapping[str, float | None]
) -> bool:
    """Whether a task that stopped under the limits of `then` can get further under `now`."""
    if reason not in now:
        return not reason.final
    old, new = (math.inf if limit is None else limit for limit in (then[reason], now[reason]))
    return new > old
