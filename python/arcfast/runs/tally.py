"""How far a command has got."""

from dataclasses import dataclass, field

from arcfast.solver import StopReason

_UNFINISHED = (StopReason.COST, StopReason.SUSPENDED, StopReason.INTERRUPTED)


@dataclass
class Tally:
    """Ids by state. A task that used up its time or calls is finished."""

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
        if reason in _UNFINISHED:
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
