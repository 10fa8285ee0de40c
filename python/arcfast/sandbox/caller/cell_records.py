"""What the caller has heard from an interpreter about one cell."""

from arcfast.sandbox import records
from arcfast.sandbox.records import Note, Outcome
from arcfast.tasks import Grid

_LONGEST_ERROR = 1500  # characters
_MOST_DIGITS = 19  # of a 64-bit count of work


class CellRecords:
    """Gathers a worker's records for one cell, holding no more than an honest worker sends."""

    def __init__(self, inputs: int) -> None:
        self.printed, self.replay_log, self.work = "", "", 0
        self.error: str | None = None
        self.pictures: list[Grid] = []
        self.submitted: dict[int, tuple[str, list[Grid | None]]] = {}
        self.done = self.rolled_back = self.cut_short = False
        self.searches_asked, self.searches_ended = 0, 0
        self._inputs = inputs
        self._subject: Note | None = None  # what the next outcomes belong to
        self._grids: list[Grid | None] = []

    def add(self, record: Outcome | Note | None) -> None:
        match record:
            case Outcome(grid=grid) if self._subject:
                self._add_grid(self._subject, grid)
            case Note(records.PRINTED, text):
                self.printed = (self.printed + text)[: records.OUTPUT_CHARACTERS + _LONGEST_ERROR]
            case Note(records.PICTURE):
                self._subject = record
            case Note(records.SUBMISSION, text) if text[:1] in map(str, records.ATTEMPTS):
                self._subject, self._grids = record, []
            case Note(records.SEARCH) if self.searches_asked == self.searches_ended:
                self.searches_asked += 1
            case Note(records.SEARCHED) if self.searches_asked > self.searches_ended:
                self.searches_ended += 1
            case Note(records.FAILURE, text):
                self.error = text[:_LONGEST_ERROR]
            case Note(records.OUT_OF_MEMORY):
                self.rolled_back = True
            case Note(records.REPLAY_LOG, text):
                self.replay_log = text
            case Note(records.DONE, text) if _is_count(text):
                self.work, self.done = int(text), True
            case _:
                self.roll_back("the cell wrote to the sandbox's own channel")

    def roll_back(self, error: str) -> None:
        self.error, self.rolled_back, self.done = error, True, True

    def _add_grid(self, subject: Note, grid: Grid | None) -> None:
        if subject.kind == records.PICTURE:
            self._subject = None
            if grid is not None and len(self.pictures) < records.MOST_PICTURES:
                self.pictures.append(grid)
            return
        self._grids.append(grid)
        if len(self._grids) == self._inputs:
            self._subject = None
            self.submitted[int(subject.text[0])] = subject.text[1:], self._grids


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS
