"""Turns drafts into candidates: runs each new program once and scores what it does."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcfast import _core, kernels
from arcfast.solver.candidate import Candidate, Draft, Program
from arcfast.solver.execution import Outcomes, all_inputs, run_sources
from arcfast.solver.measures import penalty
from arcfast.tasks import MAX_SIDE, Grid
from arcfast.timing import span

if TYPE_CHECKING:
    from arcfast.solver.context import Context


class Evaluator:
    def __init__(self, context: "Context") -> None:
        self._context = context
        self._inputs = all_inputs(context.task)
        self._known: dict[Program, Candidate] = {}

    def evaluate(self, drafts: Sequence[Draft]) -> list[Candidate]:
        """Appends new candidates to the context's. A known program gives its first candidate."""
        context = self._context
        new = [p for p in dict.fromkeys(d.program for d in drafts) if p not in self._known]
        sources = [program for program in new if isinstance(program, str)]
        trees = [program for program in new if not isinstance(program, str)]
        rows = run_sources(context, sources) + self._run(trees)
        outcomes = dict(zip([*sources, *trees], rows, strict=True))
        context.limits.evaluations += len(sources)  # native proposers count their own
        with span("fitness"):
            for draft in drafts:
                if draft.program not in self._known:
                    self._known[draft.program] = self._score(draft, outcomes[draft.program])
                    context.candidates.append(self._known[draft.program])
        return [self._known[draft.program] for draft in drafts]

    def _run(self, trees: Sequence[_core.Program]) -> list[Outcomes]:
        rows = _core.run_programs(trees, self._inputs, threads=1)
        return [["it gives no grid" if grid is None else grid for grid in row] for row in rows]

    def _score(self, draft: Draft, row: Outcomes) -> Candidate:
        context = self._context
        examples = context.task.examples
        row = [_checked(outcome) for outcome in row]
        grids = tuple(None if isinstance(outcome, str) else outcome for outcome in row)
        fitness, accuracy = zip(
            *map(self._compare, grids, (example.output for example in examples)), strict=True
        )
        return Candidate(
            **{name: getattr(draft, name) for name in Draft.__match_args__},
            id=len(context.candidates),
            step=context.step,
            seconds=context.limits.elapsed,
            outputs=grids[: len(examples)],
            predictions=grids[len(examples) :],
            errors=tuple(outcome if isinstance(outcome, str) else None for outcome in row),
            pair_fitness=fitness,
            pair_accuracy=accuracy,
            penalty=penalty(draft.program, context.settings.fitness),
            behaviour=_fingerprint(grids),
        )

    def _compare(self, output: Grid | None, target: Grid) -> tuple[float, float]:
        """Fitness and accuracy."""
        if output is None:
            return 0.0, 0.0
        weights = self._context.settings.fitness
        dimension, color, pixel = kernels.fitness_parts(output, target)
        fitness = weights.dimension * dimension + weights.color * color + weights.pixel * pixel
        return fitness, pixel if output.shape == target.shape else 0.0


def _checked(outcome: Grid | str) -> Grid | str:
    """Only a grid that a submission may hold gets through."""
    if isinstance(outcome, str):
        return outcome
    height, width = outcome.shape
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        return f"the result is {height}x{width}; each side must be from 1 to {MAX_SIDE}"
    if outcome.tobytes().translate(None, bytes(range(10))):
        return "the result has values outside 0-9"
    return outcome


def _fingerprint(grids: Sequence[Grid | None]) -> int:
    content = b"".join(b"\0" if g is None else bytes(g.shape) + g.tobytes() for g in grids)
    return int.from_bytes(hashlib.blake2b(content, digest_size=7).digest())
