"""Tries other constants in a nearly right program, which costs CPU time and no model call."""

import ast
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from arcfast.solver.candidate import Candidate, Draft, Merit
from arcfast.solver.context import Context
from arcfast.solver.evaluation.execution import shared_sandbox, source_key
from arcfast.solver.evaluation.measures import parse_python
from arcfast.solver.evaluation.scoring import compare
from arcfast.solver.protocols import Entry
from arcfast.solver.settings import Settings
from arcfast.tasks import Puzzle

_BATCH = 16  # variants that are run before the clock and the best are looked at again
_VARIANT_SECONDS = 0.5  # another constant can make a loop endless
_STEPS = (1, -1, 2, -2)  # added to each integer; one below 10 is also tried as every colour


def sweep(context: Context, candidate: Candidate, seconds: float = math.inf) -> Draft | None:
    """A variant with more exact examples, if one is found."""
    settings, source = context.settings.sweep, candidate.source
    if candidate.fits or candidate.raw_fitness < settings.near_fitness or not settings.variants:
        return None
    key = source_key("sweep", source)
    found = context.recall(key, "")
    if found is None:
        if not context.budget.allows_step():
            return None
        ends = time.time() + min(seconds, settings.seconds, context.budget.remaining() / 2)
        merit = _merit(candidate.pair_fitness, candidate.pair_accuracy)
        found = context.compute(sweep_job, source, merit, context.task, context.settings, ends)
        if found is None:
            return None
        context.remember(key, Entry("search", "", found))
    if not found:
        return None
    change = "Other constants, found by a sweep."
    return Draft(found, "sweep", (candidate.id,), candidate.explanation, change, candidate.exchange)


def sweep_job(source: str, merit: Merit, task: Puzzle, settings: Settings, ends: float) -> str:
    """Climbs from variant to best variant, the earliest of equals. Empty if it wins no example."""
    sandbox, inputs = shared_sandbox(_VARIANT_SECONDS), [e.input for e in task.examples]
    best, base, exact_before, limit = source, "", merit.exact_pairs, settings.sweep.variants
    while best != base:
        base, waiting = best, variants(best)
        while batch := list(islice(waiting, min(_BATCH, limit))):
            limit -= len(batch)
            rows = sandbox.run(batch, inputs, seconds=max(0.0, ends - time.time()))
            for variant, row in zip(batch, rows, strict=True):
                pairs = zip(row, task.examples, strict=True)
                scores = [compare(got.grid, e.output, settings.fitness) for got, e in pairs]
                if (scored := _merit(*zip(*scores, strict=True))) > merit:
                    best, merit = variant, scored
            if merit.exact_pairs == len(inputs) or time.time() > ends:
                limit = 0
    return best if merit.exact_pairs > exact_before else ""


def variants(source: str) -> Iterator[str]:
    """The combinations that `PARAM_GRID` declares; without it, each integer changed in turn."""
    if (tree := parse_python(source)) is None:
        return
    if declared := _declared(tree):
        for values in product(*declared.values()):
            yield _replace(source, dict(zip(declared, values, strict=True)))
        return
    places: dict[int, list[ast.expr]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) is int:
            places.setdefault(node.value, []).append(node)
    # All the uses of a number at once come first: a colour is often named several times.
    groups = [(value, nodes) for value, nodes in places.items() if len(nodes) > 1]
    groups += [(value, [node]) for value, nodes in places.items() for node in nodes]
    for value, nodes in groups:
        colors = range(10) if value < 10 else ()
        for other in dict.fromkeys([*(value + step for step in _STEPS), *colors]):
            if other != value:
                yield _replace(source, dict.fromkeys(nodes, other))


def _merit(fitness: Sequence[float], accuracy: Sequence[float]) -> Merit:
    """From the examples alone, as variants are not run on the test inputs or given a penalty."""
    return Merit(accuracy.count(1), False, sum(fitness) / len(fitness))


def _declared(tree: ast.Module) -> dict[ast.expr, list[object]]:
    """For each default of `transform` that `PARAM_GRID` names, the values to try in its place."""
    grid, defaults = {}, {}
    for node in tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(id="PARAM_GRID")], value=value):
                with suppress(ValueError, TypeError, AttributeError):
                    grid = {name: list(values) for name, values in ast.literal_eval(value).items()}
            case ast.FunctionDef(name="transform", args=given):
                pairs = [
                    *zip(given.args[::-1], given.defaults[::-1], strict=False),
                    *zip(given.kwonlyargs, given.kw_defaults, strict=True),
                ]
                defaults = {parameter.arg: default for parameter, default in pairs if default}
    return {defaults[name]: values for name, values in grid.items() if name in defaults and values}


def _replace(source: str, values: Mapping[ast.expr, object]) -> str:
    """Edits the text rather than the tree, so that comments and layout stay."""
    lines = source.encode().splitlines(keepends=True)  # columns count bytes
    for node in sorted(values, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + repr(values[node]).encode() + after]
    return b"".join(lines).decode()
