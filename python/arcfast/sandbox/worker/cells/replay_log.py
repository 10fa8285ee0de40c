"""Records what a cell could not work out again, so that a replay repeats it."""

import json
import time
from collections.abc import Callable
from typing import Any

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time")
# A loop that polls a clock would fill the log. So past this many readings, each new one waits a
# step longer than the last: 90 s of polling makes some 4,000.
_EXACT_READINGS = 100
_STEP_NANOSECONDS = 10_000


class ReplayLog:
    def __init__(self) -> None:
        self.begin(None)

    def begin(self, recorded: str | None) -> None:
        """Starts a cell. With `recorded`, the cell is a replay."""
        self.replaying = recorded is not None
        self._tracks: dict[str, list[Any]] = json.loads(recorded) if recorded else {}
        if self.replaying:
            for track in self._tracks.values():
                track.reverse()

    def text(self) -> str:
        return json.dumps(self._tracks, separators=(",", ":")) if self._tracks else ""

    def once(self, name: str, compute: Callable[[], Any]) -> Any:
        """What `compute` gives, which JSON must be able to hold; in a replay, what it gave."""
        track = self._tracks.setdefault(name, [])
        if self.replaying:
            return track.pop() if track else compute()
        track.append(value := compute())
        return value

    def take_over_clocks(self) -> None:
        for name in _CLOCKS:
            vars(time).update(self._clocks(name))
        sleep = time.sleep
        vars(time)["sleep"] = lambda seconds: None if self.replaying else sleep(seconds)

    def _clocks(self, name: str) -> dict[str, Callable[[], float]]:
        real: Callable[[], int] = getattr(time, f"{name}_ns")

        def nanoseconds() -> int:
            track = self._tracks.setdefault(name, [])  # of [reading, times that it was given]
            if not self.replaying:
                now, wait = real(), (len(track) - _EXACT_READINGS) * _STEP_NANOSECONDS
                if not track or abs(now - track[-1][0]) > wait:
                    track.append([now, 0])
                track[-1][1] += 1
                return int(track[-1][0])
            if not track:
                return real()
            track[-1][1] -= 1
            return int(track[-1][0] if track[-1][1] else track.pop()[0])

        return {f"{name}_ns": nanoseconds, name: lambda: nanoseconds() / 1e9}


replay_log = ReplayLog()
