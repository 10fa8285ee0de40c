"""Which folder a command works in, so that repeating the command finds its run again."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from arcfast.runs.storage.folder import DATABASE
from arcfast.runs.storage.identity import changed_settings
from arcfast.solver.settings import Settings, load_settings
from arcfast.tasks import Task
from arcfast.tasks.files import STDIN

DEFAULT_PARENT = Path("arcfast-runs")
_LONGEST_LABEL = 32


def choose_folder(
    sources: Sequence[str],
    settings: Settings,
    out: Path | None,
    fresh: bool,
    tasks: Sequence[Task] = (),
) -> Path:
    """`out`, or the latest folder of this command; with `fresh`, the next of NAME, NAME-2..."""
    if out is not None and not fresh:
        return out
    first = out.resolve() if out else DEFAULT_PARENT / _default_name(sources, settings, tasks)
    latest = unused = first
    numbers = count(2)
    while (unused / DATABASE).exists():
        latest, unused = unused, Path(f"{first}-{next(numbers)}")
    return unused if fresh else latest


def _default_name(sources: Sequence[str], settings: Settings, tasks: Sequence[Task]) -> str:
    # Only departures from the defaults count, so that a release's new settings rename nothing.
    defaults = load_settings(model=settings.model).without_limits()
    departures = changed_settings(defaults, settings.without_limits())
    # `tasks`, `tasks/` and `./tasks` are one source.
    places = sorted(os.path.relpath(source) for source in sources)
    if STDIN in sources:  # whose name says nothing, so the first task stands for it
        places += [task.puzzle.content_hash() for task in tasks[:1]]
    identity = json.dumps([places, settings.model, departures], sort_keys=True)
    label = re.sub(r"\W+", "-", "-".join(Path(places[0]).parts[-2:]).removesuffix(".json"))
    digest = hashlib.sha256(identity.encode()).hexdigest()
    return f"{label[:_LONGEST_LABEL].strip('-') or 'tasks'}-{settings.strategy}-{digest[:8]}"
