"""A task, or a run's result for it, as text for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from arcfast.errors import InputError
from arcfast.report.drawn_pairs import DrawnPairs, drawn_pairs
from arcfast.report.export import result_record
from arcfast.report.terminal.drawing import draw
from arcfast.report.verdicts import describe_result, verdict_of
from arcfast.report.words import counted, one_line
from arcfast.runs.task_view import TaskView
from arcfast.runs.view import RunView, is_run
from arcfast.solver import Candidate
from arcfast.tasks import Task, load_tasks
from arcfast.tasks.picture import MOST_ROWS, Panel, Row, attempt_panels, example_rows, question_rows
from arcfast.text import printable

T = TypeVar("T")

_ATTEMPTS = 2


def show_text(source: str, task_id: str | None, digits: bool) -> str:
    """`source` names tasks or a run. With several tasks and no id, lists them."""
    source, task_id = _split(source, task_id)
    if is_run(source):
        return _run_text(source, task_id, digits)
    tasks = _picked(source, {task.id: task for task in load_tasks(source)}, task_id)
    if len(tasks) > 1:
        return "\n".join(_listed(task.id, _size(task)) for task in tasks)
    [task] = tasks
    drawn = drawn_pairs(task)
    picture = draw(
        _drawn_rows(drawn, example_rows(task), question_rows(task, task.answers)), digits
    )
    lines = [f"{one_line(task.id)}: {_size(task)}\n", picture, *_undrawn(task, drawn)]
    return "\n".join(lines).rstrip()


def show_records(source: str, task_id: str | None) -> Iterator[dict[str, Any]]:
    """The same tasks as `Task.to_dict` gives them, or the same results as `export` does."""
    source, task_id = _split(source, task_id)
    if is_run(source):
        with RunView(source) as run:
            yield from (result_record(run, view) for view in _views(run, task_id))
    else:
        tasks = _picked(source, {task.id: task for task in load_tasks(source)}, task_id)
        yield from ({"id": task.id} | task.to_dict() for task in tasks)


def answer_text(view: TaskView) -> str:
    """The test inputs with their attempts, and the best program."""
    rows = _drawn_rows(drawn_pairs(view.task), [], _answer_rows(view, _ATTEMPTS))
    return "\n".join([draw(rows), *_program(view), verdict_line(view)])


def verdict_line(view: TaskView) -> str:
    return f"{one_line(view.task.id)}: {verdict_of(view)}. {one_line(describe_result(view))}"


def _split(source: str, task_id: str | None) -> tuple[str, str | None]:
    """Reads `RUN:ID` as a run and an id."""
    folder, _, name = source.rpartition(":")
    named = task_id is None and not is_run(source) and is_run(folder)
    return (folder, name) if named else (source, task_id)


def _run_text(folder: str, task_id: str | None, digits: bool) -> str:
    with RunView(folder) as run:
        views = _views(run, task_id)
        if len(views) != 1:
            return "\n".join(_listed(view.task.id, verdict_of(view)) for view in views)
        [view] = views
        best = next(iter(run.candidates(view.task.id, view.chosen[:1])), None)
    examples = example_rows(view.task)
    drawn = drawn_pairs(view.task, best.pair_accuracy if best else ())
    if best:
        _add_misses(examples, view.task, best)
    picture = draw(_drawn_rows(drawn, examples, _answer_rows(view)), digits)
    notes = [*_undrawn(view.task, drawn), *_program(view), *_notes(view, best)]
    return "\n".join([picture, *notes, verdict_line(view)])


def _views(run: RunView, task_id: str | None) -> list[TaskView]:
    return _picked(str(run.folder), {view.task.id: view for view in run.tasks()}, task_id)


def _picked(source: str, by_id: Mapping[str, T], task_id: str | None) -> list[T]:
    if task_id is None:
        return list(by_id.values())
    if task_id not in by_id:
        hint = "".join(f"; did you mean {n!r}?" for n in get_close_matches(task_id, by_id, 1))
        raise InputError(f"{source}: has no task {task_id!r}{hint}")
    return [by_id[task_id]]


def _drawn_rows(drawn: DrawnPairs, examples: Sequence[Row], tests: Sequence[Row]) -> list[Row]:
    rows = [examples[index] for index in drawn.examples] if examples else []
    return rows + [tests[index] for index in drawn.tests]


def _undrawn(task: Task, drawn: DrawnPairs) -> list[str]:
    count = len(task.examples) + len(task.test_inputs) - len(drawn.examples) - len(drawn.tests)
    return [f"Not drawn: {counted(count, 'more pair')}.\n"] if count else []


def _listed(task_id: str, description: str) -> str:
    return f"{one_line(task_id)}  {description}"


def _size(task: Task) -> str:
    examples, tests = len(task.examples), len(task.test_inputs)
    return f"{counted(examples, 'example')}, {counted(tests, 'test input')}"


def _answer_rows(view: TaskView, most: int | None = None) -> list[Row]:
    """With the `most` likeliest predictions, or with the attempts if that is all there is."""
    rows = question_rows(view.task, view.task.answers)
    for index, (row, answer) in enumerate(zip(rows, view.task.answers, strict=True)):
        if view.predictions:
            for rank, (grid, probability, *_) in enumerate(view.predictions[index][:most], start=1):
                caption = f"{'attempt' if rank <= _ATTEMPTS else 'rank'} {rank}"
                share = "<0.1%" if 0 < probability < 0.001 else f"{probability:.1%}"
                row.panels.append(Panel(caption, grid, answer, f"{share} likely"))
        elif view.attempts:
            row.panels.extend(attempt_panels(view.attempts[index], answer))
    return rows


def _add_misses(rows: Sequence[Row], task: Task, best: Candidate) -> None:
    outcomes = zip(rows, task.examples, best.outputs, best.pair_accuracy, strict=True)
    for row, example, output, accuracy in outcomes:
        if output is not None and accuracy < 1:
            row.panels.append(Panel("program", output, example.output))


def _program(view: TaskView) -> list[str]:
    return [printable(source).rstrip() + "\n" for source in view.programs[:1]]


def _notes(view: TaskView, best: Candidate | None) -> list[str]:
    notes = [view.why, *view.warnings]
    if best:
        errors = [f"The program fails: {error}" for error in dict.fromkeys(best.errors) if error]
        notes = [best.explanation, *errors[:MOST_ROWS], *notes]
    if view.search_components:
        notes.append(f"Components of the search that ran: {', '.join(view.search_components)}.")
    return [printable(note).strip() + "\n" for note in notes if note]
