"""Fills the templates. Every prompt is a task's shared part, followed by a question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import jinja2

from arcfast.sandbox import IMPORTABLE, OUTPUT_CHARACTERS, grid_text, png
from arcfast.solver.llm.prompts import drawing, feedback, reference
from arcfast.solver.llm.prompts.excerpt import excerpt_of
from arcfast.solver.llm.replies.prose import Cause
from arcfast.solver.settings import Settings
from arcfast.tasks import MAX_SIDE, Grid, Puzzle

_TOKENS_BESIDE_GRIDS = 7000  # instructions, and three programs with their results
_TOKENS_A_CELL = 2  # its digit and a space
_LEAST_KEPT = 0.1  # of the cells; with fewer, a drawing of the changes only repeats the output


class Duplicates:
    """Numbers the questions that read the same, so that each can be given another hint."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def number(self, text: str) -> int:
        self._seen[text] += 1
        return self._seen[text] - 1


def question(
    template: str,
    values: Mapping[str, object],
    short: bool = False,
    last_failure: Cause | None = None,
    duplicate: int = 0,
    tools: bool = False,
) -> str:
    """What follows the shared part. `duplicate` counts the same questions that went before."""
    text = _render(template, **values, short=short, last_failure=last_failure, tools=tools)
    return _render("duplicate", duplicate=duplicate) + text if duplicate else text


def shared(
    task: Puzzle,
    settings: Settings,
    short: bool = False,
    *,
    tools: bool = False,
    pictures: bool = False,
) -> str:
    """The part that all of a task's prompts begin with. It does not name the task."""
    least = settings.prompts.difference_baseline
    excerpt = excerpt_of(task, short=short, tools=tools)
    return _render(
        "shared",
        task=task,
        excerpt=excerpt,
        changes=[
            i for i in excerpt.examples if _shows_changes(*task.examples[i], least) and not short
        ],
        operations=reference.classic() if settings.prompts.operations else [],
        modules=[name for name in IMPORTABLE if name != "__future__"],
        settings=settings,
        sweeps=settings.strategy == "auto" and settings.sweep.variants > 0,
        tools=tools,
        pictures=pictures,
    )


def pictures_of(task: Puzzle, tools: bool) -> tuple[bytes, ...]:
    """The grids of the shared part, in its order."""
    excerpt = excerpt_of(task, tools=tools)
    grids = [grid for index in excerpt.examples for grid in task.examples[index]]
    return tuple(map(png, grids + [task.test_inputs[index] for index in excerpt.tests]))


def drawn_predictions(
    task: Puzzle, grids: Sequence[Grid | None], tools: bool = False
) -> dict[int, Grid]:
    """By test input, for those that the shared part draws, unless they are huge."""
    shown = ((index, grids[index]) for index in excerpt_of(task, tools=tools).tests)
    return {i: grid for i, grid in shown if grid is not None and grid.size <= drawing.LARGEST}


def longest_prompt(task: Puzzle) -> int:
    """The tokens to allow for, if every cell of a program's outputs is wrong."""
    excerpt = excerpt_of(task)
    # A test input is drawn once, and so is a program's output for it.
    cells = 2 * sum(task.test_inputs[index].size for index in excerpt.tests)
    for before, after in (task.examples[index] for index in excerpt.examples):
        changes = after.size if before.shape == after.shape else 0
        mistakes = 2 * after.size  # as GOT>EXPECTED
        cells += before.size + after.size + changes + mistakes
    return _TOKENS_BESIDE_GRIDS + _TOKENS_A_CELL * cells


def _shows_changes(before: Grid, after: Grid, least: float) -> bool:
    drawable = before.shape == after.shape and after.size <= drawing.LARGEST
    return drawable and bool(max(least, _LEAST_KEPT) <= (before == after).mean() < 1)


def _render(template: str, /, **values: object) -> str:
    return _environment().get_template(f"{template}.jinja").render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        colors=drawing.COLORS,
        draw=grid_text,
        draw_changes=drawing.draw_changes,
        draw_few_changes=drawing.draw_few_changes,
        size=drawing.size,
        describe_results=feedback.describe_results,
        drawn_predictions=drawn_predictions,
        operations_in=reference.used_by,
        longest_side=MAX_SIDE,
        output_characters=OUTPUT_CHARACTERS,
    )
    return environment
