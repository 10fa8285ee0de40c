"""A task, or a run's result for it, as text for the terminal."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from arcfast.errors import InputError
from arcfast.report.standing import account_of, verdict_of
from arcfast.report.terminal import draw
from arcfast.report.words import counted, one_line
from arcfast.runs.folder import DATABASE
from arcfast.runs.view import RunView, TaskView
from arcfast.solver import Candidate
from arcfast.tasks import Task, load_tasks
from arcfast.tasks.picture import Panel, Row, attempt_panels, example_rows, question_rows
from arcfast.text import printable


def show_text(source: str, task_id: str | None, digits: bool) -> str:
    """`source` names tasks or a run. With several tasks and no id, lists them."""
    if not _is_run(source) and task_id is None and _is_run(source.rpartition(":")[0]):
        source, _, task_id = source.rpartition(":")
    if _is_run(source):
        return _run_text(Path(source), task_id, digits)
    tasks = {task.id: task for task in load_tasks(source)}
    if task_id is None and len(tasks) > 1:
        return "\n".join(_listed(task.id, _size(task)) for task in tasks.values())
    task = tasks[_chosen(source, list(tasks), task_id)]
    rows = example_rows(task.puzzle) + question_rows(task.puzzle, task.answers)
    return f"{one_line(task.id)}: {_size(task)}\n\n{draw(rows, digits)}".rstrip()


def answer_text(view: TaskView) -> str:
    """The test inputs with their attempts, and the best program."""
    return "\n".join([draw(_answer_rows(view)), *_program(view), account_text(view)])


def account_text(view: TaskView) -> str:
    return f"{one_line(view.task.id)}: {verdict_of(view)}. {one_line(account_of(view))}"


def _is_run(source: str) -> bool:
    try:
        return bool(source) and (Path(source) / DATABASE).is_file()
    except OSError:  # a long list of ids is too long for a file name
        return False


def _run_text(folder: Path, task_id: str | None, digits: bool) -> str:
    with RunView(folder) as run:
        views = {view.task.id: view for view in run.tasks()}
        if task_id is None and len(views) != 1:
            return "\n".join(_listed(name, verdict_of(view)) for name, view in views.items())
        view = views[_chosen(str(folder), list(views), task_id)]
        best = run.candidates(view.task.id, view.chosen[:1])
    rows = example_rows(view.task.puzzle)
    notes = []
    for candidate in best:
        _add_misses(rows, view.task, candidate)
        notes = _notes(candidate)
    picture = draw(rows + _answer_rows(view), digits)
    return "\n".join([picture, *_program(view), *notes, account_text(view)])


def _chosen(source: str, ids: Sequence[str], task_id: str | None) -> str:
    if task_id is None:
        return ids[0]
    if task_id not in ids:
        hint = "".join(f"; did you mean {name!r}?" for name in get_close_matches(task_id, ids, 1))
        raise InputError(f"{source}: has no task {task_id!r}{hint}")
    return task_id


def _listed(task_id: str, description: str) -> str:
    return f"{one_line(task_id)}  {description}"


def _size(task: Task) -> str:
    examples, tests = len(task.examples), len(task.test_inputs)
    return f"{counted(examples, 'example')}, {counted(tests, 'test input')}"


def _answer_rows(view: TaskView) -> list[Row]:
    rows = question_rows(view.task.puzzle, view.task.answers)
    for row, attempts, answer in zip(rows, view.attempts, view.task.answers, strict=False):
        row.panels.extend(attempt_panels(attempts, answer))
    return rows


def _add_misses(rows: Sequence[Row], task: Task, best: Candidate) -> None:
    outcomes = zip(rows, task.examples, best.outputs, best.pair_accuracy, strict=True)
    for row, example, output, accuracy in outcomes:
        if output is not None and accuracy < 1:
            row.panels.append(Panel("program", output, example.output))


def _program(view: TaskView) -> list[str]:
    return [printable(source).rstrip() + "\n" for source in view.programs[:1]]


def _notes(best: Candidate) -> list[str]:
    errors = [f"The program fails: {error}" for error in dict.fromkeys(best.errors) if error]
    return [printable(note).strip() + "\n" for note in (best.explanation, *errors) if note]
