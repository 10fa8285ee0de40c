"""Task files, submissions and scores."""

from arcfast.tasks.parse import parse_task
from arcfast.tasks.scoring import Scores, is_right, score_submission
from arcfast.tasks.sources import load_answers, load_tasks
from arcfast.tasks.submission import Attempts, load_submission
from arcfast.tasks.task import Answers, Example, Grid, Puzzle, Task

__all__ = [
    "Answers",
    "Attempts",
    "Example",
    "Grid",
    "Puzzle",
    "Scores",
    "Task",
    "is_right",
    "load_answers",
    "load_submission",
    "load_tasks",
    "parse_task",
    "score_submission",
]
