"""Fills the templates. Every prompt is a task's shared part, followed by a question."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import jinja2

from arcfast.sandbox import IMPORTABLE
from arcfast.solver.candidate import Candidate
from arcfast.solver.llm import drawing, feedback, reference
from arcfast.solver.llm.replies import Cause
from arcfast.solver.settings import Settings
from arcfast.tasks import Example, Puzzle

_TOKENS_BESIDE_GRIDS = 7000  # instructions, the reference, and three programs with their results


def question(
    template: str,
    values: Mapping[str, object],
    brief: bool = False,
    setback: Cause | None = None,
    twin: int = 0,
) -> str:
    """What follows the shared part."""
    return _render(template, **values, brief=brief, setback=setback)


def shared(task: Puzzle, settings: Settings, brief: bool = False) -> str:
    """The part that all of a task's prompts begin with. It does not name the task."""
    least = settings.prompts.difference_baseline
    return _render(
        "shared",
        task=task,
        differences=[_shows_changes(example, least) for example in task.examples],
        operations=reference.classic(),
        modules=[name for name in IMPORTABLE if name != "__future__"],
        seconds=settings.sandbox.timeout,
        sweeps=settings.strategy == "auto" and settings.sweep.variants > 0,
    )


def longest_prompt(task: Puzzle) -> int:
    """Tokens to allow for: two for each cell that is drawn, and four for a wrong one."""
    cells = sum(
        example.input.size
        + example.output.size * (3 + (example.input.shape == example.output.shape))
        for example in task.examples
    )
    return _TOKENS_BESIDE_GRIDS + 2 * (cells + 2 * sum(grid.size for grid in task.test_inputs))


def _shows_changes(example: Example, least: float) -> bool:
    before, after = example
    return before.shape == after.shape and bool(least <= (before == after).mean() < 1)


def _operations_in(candidates: Sequence[Candidate]) -> list[str]:
    """Reference lines for what these programs call beyond the classic operations."""
    return reference.further({n for c in candidates for n in re.findall(r"(\w+)\(", c.source)})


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
        draw=drawing.draw,
        draw_changes=drawing.draw_changes,
        size=drawing.size,
        describe_results=feedback.describe_results,
        operations_in=_operations_in,
    )
    return environment
