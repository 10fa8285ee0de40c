"""Each strategy's logic, with scripted proposals that run in the real sandbox."""

import numpy as np
import pytest
from arcfast import programs
from arcfast.errors import InputError
from arcfast.solver import StopReason
from arcfast.solver.strategies.ensemble import vote_on_cells

from tests.support.puzzles import MemoryJournal, Scripted, answers_first, make_puzzle, source

MIRROR = make_puzzle(np.fliplr)
RIGHT, ALSO_RIGHT = "grid[:, ::-1]", "grid[::1, ::-1]"
# Fits the examples, but gives another grid for the second test input.
OVERFIT = "grid[:, ::-1] if len(grid) > 2 else grid"
WRONG = [f"(grid + {n}) % 10" for n in range(1, 9)]
ONE_RUN_EACH = {"members": ["sample"], "runs": 3}


@pytest.mark.parametrize("strategy", ["swarm", "evolve", "single", "sample", "ensemble"])
def test_each_strategy_reaches_a_late_program(strategy):
    models = Scripted(*WRONG, RIGHT)
    options = {"evolve": {"solutions": 1}, "ensemble": {"members": ["single"], "fits": 1}}
    result = models.solve(MIRROR, strategy=strategy, **options)
    assert (result.stop_reason, result.programs[0]) == (StopReason.FIT, source(RIGHT))
    assert answers_first(result, MIRROR, np.fliplr)
    assert result.calls == len(models.requests) <= 12


@pytest.mark.parametrize("strategy", ["swarm", "evolve", "single"])
def test_strategies_build_on_the_candidates_given(strategy):
    models = Scripted()
    near = programs.parse("recolor(scale(grid, 2), 1, 2)")
    puzzle = make_puzzle(lambda grid: grid.repeat(2, 0).repeat(2, 1))
    result = models.solve(puzzle, strategy=strategy, start=[near])
    assert any(parent.program == near for r in models.requests for parent in r.parents)
    assert (result.stop_reason, result.programs[0]) == (StopReason.EXHAUSTED, near.source)


@pytest.mark.parametrize("strategy", ["swarm", "single", "sample"])
def test_a_given_fit_costs_no_call(strategy):
    result = Scripted().solve(MIRROR, strategy=strategy, start=[source(RIGHT)])
    assert (result.stop_reason, result.calls) == (StopReason.FIT, 0)


def test_a_fit_that_fails_on_a_test_input_does_not_end_the_search():
    partial = "grid[:, ::-1] if len(grid) > 2 else None"
    result = Scripted(partial, RIGHT).solve(MIRROR, strategy="single")
    assert result.calls == 2 and answers_first(result, MIRROR, np.fliplr)


def test_a_call_limit_cuts_a_step_short_and_keeps_its_replies():
    result = Scripted(WRONG[0], RIGHT, WRONG[1]).solve(MIRROR, strategy="swarm", max_calls=2)
    assert (result.stop_reason, result.calls, len(result.candidates)) == (StopReason.CALLS, 2, 2)
    assert answers_first(result, MIRROR, np.fliplr)


def test_particles_without_a_usable_reply_start_from_their_fallback_programs():
    result = Scripted().solve(make_puzzle(lambda grid: np.rot90(grid, 2)), strategy="swarm")
    assert (result.best.origin, result.fits, len(result.candidates)) == ("fallback", True, 6)


@pytest.mark.parametrize("dimensions", [None, 100])
def test_text_embeddings_are_asked_for_once(dimensions):
    journal, first, again = MemoryJournal(), Scripted(*WRONG), Scripted(*WRONG)
    options = {"strategy": "swarm", "embedder": "ollama:any", "dimensions": dimensions}
    result = first.solve(MIRROR, journal, **options)
    assert sorted(first.embedded) == sorted(map(source, WRONG))
    assert again.solve(MIRROR, journal, **options).paths == result.paths
    assert len(result.paths) == 6 and not again.embedded


def test_more_dimensions_than_the_embedder_has_is_an_error():
    with pytest.raises(InputError, match="gives 128"):
        Scripted(*WRONG).solve(MIRROR, strategy="swarm", embedder="ollama:any", dimensions=129)


def test_evolution_judges_only_fits_and_ranks_them_by_transfer():
    models = Scripted(WRONG[0], "grid + 0", RIGHT, OVERFIT, ratings=[0.1, 0.9])
    result = models.solve(MIRROR, strategy="evolve", evolve={"crossover": 0, "iterations": 3})
    assert [candidate.source for candidate in models.judged] == [source(RIGHT), source(OVERFIT)]
    assert (result.programs[0], result.stop_reason) == (source(OVERFIT), StopReason.EXHAUSTED)
    scores = result.best.scores
    assert scores["evolution"] == pytest.approx(0.9 + 0.07 * 0.9 + 0.03 * scores["simplicity"])
    assert result.candidates[0].scores["correctness"] == pytest.approx(0.2)
    assert not any(p.source == source("grid + 0") for r in models.requests for p in r.parents)


@pytest.mark.parametrize(("second", "sure"), [(ALSO_RIGHT, True), (OVERFIT, False)])
def test_evolution_stops_at_two_confident_solutions(second, sure):
    result = Scripted(RIGHT, second).solve(MIRROR, strategy="evolve")
    assert (result.stop_reason, result.calls, result.sure) == (StopReason.FIT, 2, sure)


def test_evolution_on_a_task_that_the_identity_fits():
    puzzle = make_puzzle(np.array)
    assert answers_first(Scripted(*WRONG).solve(puzzle, strategy="evolve"), puzzle, np.array)


def test_votes_choose_a_shape_then_each_cell():
    a, b, c, tall = (np.array(g) for g in ([[1, 2, 3]], [[4, 5, 6]], [[7, 5, 3]], [[1], [1]]))
    assert vote_on_cells([(tall, 1), (a, 0.5), (b, 0.5), (c, 0.5)]).tolist() == [[1, 5, 3]]
    assert vote_on_cells([(b, 0.5), (a, 1)]).tolist() == a.tolist()
    assert vote_on_cells([(tall, 1), (a, 1)]).tolist() == tall.tolist()
    assert vote_on_cells([]) is None


def test_an_ensemble_outvotes_its_first_fit():
    models = Scripted(OVERFIT, RIGHT, ALSO_RIGHT)
    result = models.solve(MIRROR, strategy="ensemble", ensemble=ONE_RUN_EACH, sample={"batch": 1})
    assert answers_first(result, MIRROR, np.fliplr)
    assert (result.stop_reason, result.sure, result.authors[1]) == (StopReason.FIT, False, (1, 0))


def test_a_judge_can_reject_the_ensembles_vote():
    models = Scripted(OVERFIT, OVERFIT + " + 0", RIGHT, verdicts=[False])
    result = models.solve(MIRROR, strategy="ensemble", ensemble=ONE_RUN_EACH, sample={"batch": 1})
    assert answers_first(result, MIRROR, np.fliplr)


def test_near_misses_that_err_in_different_cells_vote_for_the_right_grid():
    puzzle = make_puzzle(np.array, shapes=[(6, 6)] * 5)
    misses = [f"grid.put({cell}, (grid.flat[{cell}] + 1) % 6) or grid" for cell in range(3)]
    options = {"ensemble": ONE_RUN_EACH, "sample": {"count": 1}}
    result = Scripted(*misses).solve(puzzle, strategy="ensemble", **options)
    assert answers_first(result, puzzle, np.array)
    assert (result.fits, result.authors[0][0]) == (False, None)
