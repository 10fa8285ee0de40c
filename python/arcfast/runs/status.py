"""Why a task stopped, whether that finishes it, and so how far a command has got."""

from dataclasses import dataclass, field

from arcfast.solver import StopReason

STOP_CAUSES = {
    StopReason.FIT: "it found a fit",
    StopReason.EXHAUSTED: "it had nothing left to try",
    StopReason.EVALUATIONS: "it used up its evaluations",
    StopReason.EFFORT: "it used up its effort",
    StopReason.TIME: "it used up its time",
    StopReason.CALLS: "it used up its model calls",
    StopReason.COST: "the run reached its spend cap",
    StopReason.DEADLINE: "it used up its share of the deadline",
    StopReason.SUSPENDED: "a model call kept failing, or no reply was usable",
    StopReason.INTERRUPTED: "it was interrupted",
}


def is_finished(reason: StopReason | None) -> bool:
    """A task that used up its own time or calls is finished."""
    return reason not in (None, StopReason.COST, StopReason.SUSPENDED, StopReason.INTERRUPTED)


@dataclass
class Tally:
    """The ids of a command's tasks, by state."""

    total: int
    finished: set[str] = field(default_factory=set)
    fitting: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    stopped: dict[str, StopReason] = field(default_factory=dict)
    details: dict[StopReason, str] = field(default_factory=dict)  # the latest for each reason

    @property
    def visited(self) -> int:
        return len(self.finished) + len(self.failed) + len(self.stopped)

    @property
    def unfinished(self) -> int:
        return self.total - len(self.finished)

    def count(self, task_id: str, reason: StopReason, fits: bool, detail: str = "") -> None:
        self._forget(task_id)
        if not is_finished(reason):
            self.stopped[task_id] = reason
            self.details[reason] = detail
        else:
            self.finished.add(task_id)
        if fits:
            self.fitting.add(task_id)

    def fail(self, task_id: str) -> None:
        self._forget(task_id)
        self.failed.add(task_id)

    def _forget(self, task_id: str) -> None:
        for ids in (self.finished, self.fitting, self.failed):
            ids.discard(task_id)
        self.stopped.pop(task_id, None)
