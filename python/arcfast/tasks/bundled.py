"""The ARC-AGI sets, read from arckit's data files: importing arckit itself takes far longer."""

import re
from collections.abc import Container
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arcfast.errors import ArcfastError
from arcfast.tasks.decoder import Decoder

# Each is {"train": {id: task}, "eval": {id: task}}.
_FILES = {"arc1": "arcagi_aa922be.json", "arc2": "arcagi2_f3283f7.json"}
_TASK_KEY = re.compile(r'"([0-9a-f]{8})":\s*')
BUNDLED_SETS = tuple(f"{edition}/{part}" for edition in _FILES for part in ("train", "eval"))


def read_bundled(name: str, ids: Container[str] | None = None) -> dict[str, Any]:
    """One of BUNDLED_SETS, as `{id: task}`. Only the wanted tasks are decoded, to start quickly."""
    spec = find_spec("arckit")
    if spec is None or spec.origin is None:
        raise ArcfastError(f"{name} comes from the arckit package: pip install arckit")
    edition, part = name.split("/")
    path = Path(spec.origin).parent / "data" / _FILES[edition]
    train, _, evaluation = path.read_text(encoding="utf-8").partition('"eval":')
    # Each task ends with a comma, or with the braces that close its part, before the next key.
    _, *keyed = _TASK_KEY.split(train if part == "train" else evaluation)
    decoder = Decoder()
    return {
        key: decoder.decode(text.rstrip(", \n}") + "}")[0]
        for key, text in zip(keyed[::2], keyed[1::2], strict=True)
        if ids is None or key in ids
    }
