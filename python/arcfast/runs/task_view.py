"""One task of a stored run, with its result, as `RunView` gives it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from arcfast.runs.storage.records import (
    unpack_ranking,
    unpack_task,
)
from arcfast.solver.result import Prediction, StopReason
from arcfast.tasks import Attempts, Task
from arcfast.tasks.decoder import Decoder
from arcfast.tasks.scoring import mark_attempts

_PLAIN_COLUMNS = ("detail", "fitness", "accuracy", "evaluations", "calls", "seconds", "cpu_seconds")


class Spend(NamedTuple):
    """Counts retries and judges too. A call whose usage is unknown costs its worst case."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float = 0.0


@dataclass(frozen=True)
class TaskView:
    """A task and its result, without the candidates."""

    task: Task
    spend: Spend
    error: str | None  # why the last try failed; an earlier result may stand all the same
    stop_reason: StopReason | None = None  # None until it has a result
    detail: str = ""
    attempts: Attempts = ()
    predictions: Sequence[Sequence[Prediction]] = ()  # empty for a result of format 1
    programs: tuple[str, ...] = ()  # those behind the attempts, best first
    authors: Sequence[tuple[int | None, int | None]] = ()  # as in Result
    chosen: Sequence[int] = ()
    fits: bool = False
    sure: bool = False
    fitness: float = 0.0
    accuracy: float = 0.0  # the best program's mean share of right cells
    evaluations: int = 0
    calls: int = 0  # that the search asked for; `spend` counts retries too
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    why: str = ""  # as in Result, like the next two
    search_components: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    @cached_property
    def marks(self) -> list[bool]:
        """Whether each known answer was found; empty if none is known."""
        return mark_attempts(self.attempts, self.task.answers)


def unpack_task_view(row: dict[str, Any], spend: Spend) -> TaskView:
    """From a row that joins the tables `tasks`, `task_grids` and `results`."""
    task = unpack_task(row["id"], row["grids"])
    if row["stop_reason"] is None:
        return TaskView(task, spend, row["error"])
    chosen = json.loads(row["chosen"])  # empty if the candidates were numbered anew
    ranking = unpack_ranking(row.get("ranking", "null"), with_authors=bool(chosen))
    if ranking:
        attempts = [(first.grid, second.grid) for first, second, *_ in ranking["predictions"]]
        authors = [(first.author, second.author) for first, second, *_ in ranking["predictions"]]
    else:  # format 1
        attempts = [tuple(pair.values()) for pair in Decoder().decode(row["attempts"])[0]]
        authors = [(a, b) for a, b in json.loads(row["authors"]) or [(None, None)] * len(attempts)]
    return TaskView(
        task,
        spend,
        row["error"],
        StopReason(row["stop_reason"]),
        attempts=attempts,
        programs=tuple(json.loads(row["programs"])),
        authors=authors,
        chosen=chosen,
        fits=bool(row["fits"]),
        sure=bool(row["sure"]),
        **{name: row[name] for name in _PLAIN_COLUMNS},
        **ranking,
    )
