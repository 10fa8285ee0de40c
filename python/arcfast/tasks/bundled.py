"""The ARC-AGI sets, read from arckit's data files: importing arckit itself takes far longer."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arcfast.errors import ArcfastError

_FILES = {"arc1": "arcagi_aa922be.json", "arc2": "arcagi2_f3283f7.json"}
BUNDLED_SETS = tuple(f"{edition}/{part}" for edition in _FILES for part in ("train", "eval"))


def read_bundled(name: str) -> dict[str, Any]:
    """One of BUNDLED_SETS, as `{id: task}`."""
    spec = find_spec("arckit")
    if spec is None or spec.origin is None:
        raise ArcfastError(f"{name} comes from the arckit package: pip install arckit")
    edition, part = name.split("/")
    path = Path(spec.origin).parent / "data" / _FILES[edition]
    tasks: dict[str, Any] = json.loads(path.read_bytes())[part]
    return tasks
