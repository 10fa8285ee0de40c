"""Task files, submissions and scores."""

from arcfast.tasks.arguments import TaskLike, as_task, as_tasks
from arcfast.tasks.grids import MAX_SIDE, Answers, Example, Grid
from arcfast.tasks.scoring import Scores, is_right, score_submission
from arcfast.tasks.sources import load_answers, load_tasks
from arcfast.tasks.submission import Attempts, load_submission
from arcfast.tasks.task import Puzzle, Task

__all__ = [
    "MAX_SIDE",
    "Answers",
    "Attempts",
    "Example",
    "Grid",
    "Puzzle",
    "Scores",
    "Task",
    "TaskLike",
    "as_task",
    "as_tasks",
    "is_right",
    "load_answers",
    "load_submission",
    "load_tasks",
    "score_submission",
]
