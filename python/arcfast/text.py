"""Prepares text for a terminal, a database or a file name, whoever wrote it."""

import hashlib
import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSAFE_IN_FILE_NAMES = re.compile(r"^[.-]|[^\w .,()+-]")
_TIME_UNITS = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
_DIGEST_DIGITS = 12
_LONGEST_STEM = 56  # at 4 bytes a character, with the digest and a suffix, under 255 bytes


def printable(text: str) -> str:
    """Spells out every control character but newline and tab, so a terminal obeys none."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def storable(text: str) -> str:
    """Spells out lone surrogates, as from a file name in a legacy encoding: UTF-8 has none."""
    return text.encode(errors="backslashreplace").decode()


def file_stem(task_id: str) -> str:
    """A file name of this id's own that stays inside its folder; usually the id itself."""
    stem = _UNSAFE_IN_FILE_NAMES.sub("_", task_id)[:_LONGEST_STEM]
    if stem and stem == task_id:
        return stem
    return f"{stem}~{hashlib.sha256(ascii(task_id).encode()).hexdigest()[:_DIGEST_DIGITS]}"


def short_time(seconds: float) -> str:
    """About three figures, in the unit that suits."""
    scale, unit = next((pair for pair in _TIME_UNITS if seconds >= pair[0]), _TIME_UNITS[-1])
    value = seconds / scale
    return f"{value:.3g} {unit}" if value < 100 else f"{value:.0f} {unit}"
