"""When a run's work must end so that the command ends on time."""

import math
import re
from typing import NamedTuple

from arcfast.errors import InputError

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_PART = re.compile(r"(\d+\.?\d*|\.\d+) *([dhms]|$) *")

# Two spans are kept back from a deadline, each a fixed time plus a part that grows with the run.
# The last is for writing the submission and the report.
_FILES_SECONDS, _FILES_SECONDS_A_TASK = 0.5, 0.01
# The one before it lets a task that has used its share end its step and hand in a result.
_LAST_STEP_SECONDS, _LAST_STEP_SHARE = 0.5, 0.001
# So that a short deadline is mostly spent on solving, neither takes more than this share of it.
_FILES_MOST_SHARE, _LAST_STEP_MOST_SHARE = 0.15, 0.1


def parse_duration(text: str) -> float:
    """Seconds, from "90", "45s", "20m", "11.5h" or "1h30m"."""
    spelled = text.strip().lower()
    parts = _PART.findall(spelled)
    seconds = sum(float(number) * _UNITS[unit or "s"] for number, unit in parts)
    bare_after_unit = len(parts) > 1 and not parts[-1][1]  # is 1h30 in minutes or seconds?
    if _PART.sub("", spelled) or bare_after_unit or not 0 < seconds < math.inf:
        raise InputError(f"{text!r} is not a duration such as 90s, 20m, 11.5h or 1h30m")
    return seconds


class Deadline(NamedTuple):
    """Moments by `time.monotonic`."""

    shares_end: float = math.inf  # searches stop themselves by now
    work_ends: float = math.inf  # any that have not are abandoned

    @classmethod
    def after(cls, started: float, seconds: float | None, tasks: int) -> "Deadline":
        if seconds is None:
            return cls()
        for_files = min(_FILES_SECONDS + _FILES_SECONDS_A_TASK * tasks, _FILES_MOST_SHARE * seconds)
        for_last_steps = min(
            _LAST_STEP_SECONDS + _LAST_STEP_SHARE * seconds, _LAST_STEP_MOST_SHARE * seconds
        )
        work_ends = started + seconds - for_files
        return cls(work_ends - for_last_steps, work_ends)
