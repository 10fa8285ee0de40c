"""What a result says: ranked predictions, their probabilities, and the programs behind them."""

import json
from typing import get_args

import arcfast
import numpy as np
import pytest
from arcfast.search import Answer, Findings
from arcfast.solver import Draft, load_settings, solve_task
from arcfast.solver.budget import limits_of
from arcfast.solver.native.search import SearchRun, admit_answers
from arcfast.solver.ranking import FIT, Vote, explain, predict
from arcfast.solver.settings.sections import NEED_A_MODEL, StrategyName
from arcfast.tasks import Example, Puzzle, Task

from tests.support.puzzles import Scripted, context_for, make_puzzle, source

MIRROR = make_puzzle(np.fliplr)
NOISE = make_puzzle(lambda grid: np.random.default_rng(grid.sum()).integers(0, 9, grid.shape))
QUICK = {"search": {"effort": 0.02}, "native": {"evaluations": 600}}
STRATEGIES = [name for name in get_args(StrategyName) if name not in NEED_A_MODEL]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("puzzle", [MIRROR, NOISE], ids=["mirror", "noise"])
def test_predictions_are_ranked_distinct_and_given_by_their_programs(puzzle, strategy):
    result = arcfast.solve(puzzle, strategy=strategy, **QUICK)
    for test, ranking in enumerate(result.predictions):
        chances = [prediction.probability for prediction in ranking]
        assert chances == sorted(chances, reverse=True) and 0 <= sum(chances) <= 1 + 1e-9
        assert 2 <= len({str(p.grid.tolist()) for p in ranking}) == len(ranking) <= 10
        for grid, _, program, author in (p for p in ranking if p.source):
            assert result.candidates[author].source == program
            assert np.array_equal(result.candidates[author].predictions[test], grid)
    if len(firsts := {first for first, _ in result.authors} - {None}) == 1:
        assert result.programs[0] == result.candidates[firsts.pop()].source
    stored = json.loads(json.dumps(result.to_dict()))
    assert stored["attempts"][1]["attempt_2"] == result.attempts[1][1].tolist()
    assert stored["predictions"][0][0]["probability"] == result.predictions[0][0].probability


def test_votes_are_counted_for_each_test_input_apart():
    a, b, c = (np.full((1, 1), color, np.uint8) for color in (1, 2, 3))
    votes = [Vote(grids, FIT) for grids in ([a, c], [a, b], [c, b])]
    first, second = predict(MIRROR, [], votes)
    assert [(p.grid.item(), p.probability) for p in first] == [(1, 0.6), (3, 0.3)]
    assert [(p.grid.item(), p.probability) for p in second] == [(2, 0.6), (3, 0.3)]


def test_the_unchanged_input_is_not_the_second_attempt():
    result = Scripted("grid + 0", "grid[:, ::-1]").solve(MIRROR, strategy="swarm")
    for (_, second), given in zip(result.attempts, MIRROR.test_inputs, strict=True):
        assert not np.array_equal(second, given)


def test_the_best_program_is_the_one_behind_the_first_attempts():
    puzzle = make_puzzle(lambda grid: np.where(grid == 1, 2, grid))
    result = Scripted("grid + 0", "grid * 0").solve(puzzle, strategy="sample")
    assert result.programs[0] == result.predictions[0][0].source == source("grid * 0")
    assert "most votes" in result.why


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_there_is_always_a_program(strategy):
    grid = np.arange(6, dtype=np.uint8).reshape(2, 3)
    examples = Example(grid, grid[:1].copy()), Example(grid, np.full((7, 5), 9, np.uint8))
    contradictory = Puzzle("contradictory", examples, (grid,))
    settings = load_settings(strategy=strategy, **QUICK)
    for result in solve_task(contradictory, settings), solve_task(MIRROR, settings, share=0):
        assert "def transform" in result.programs[0]


def test_the_searchs_answers_are_dated_by_the_work_done_when_they_were_found():
    context = context_for(MIRROR)
    context.budget.exclude_wait(-100)
    grids = [example.input for example in MIRROR.examples] + list(MIRROR.test_inputs)
    answers = [
        Answer(arcfast.programs.parse(text), 9, 0.1, work, None, grids)
        for text, work in [("grid", 750), ("flip(flip(grid))", 250)]
    ]
    searched = SearchRun(Findings(answers, False, False, 1, 1000, {}), [], began=1, seconds=8)
    assert [c.seconds for c in admit_answers(context, searched)] == [7, 3]


def test_why_names_what_beats_a_higher_fitness():
    one_right = "grid[:, ::-1] if len(grid) == 3 else None"
    all_near = "(grid + (np.arange(grid.size).reshape(grid.shape) == 0))[:, ::-1]"
    ranked = context_for(MIRROR).evaluate([Draft(source(e), "t") for e in (one_right, all_near)])
    assert ranked[1].penalty > 0
    why = explain(ranked, "")
    assert f"outranks candidate 1, whose fitness is {ranked[1].fitness:.3f} against" in why
    assert "1 of the examples right, against 0" in why and not explain(ranked[::-1], "")


@pytest.mark.parametrize(
    ("options", "applied"),
    [
        ({}, {"effort"}),
        ({"time": 1, "max_calls": 3}, {"time"}),
        ({"strategy": "swarm"}, {"evaluations"}),
        ({"strategy": "ensemble"}, {"effort", "evaluations"}),
        ({"model": "ollama:any", "time": 1, "max_calls": 3}, {"time", "calls", "effort"}),
        ({"model": "ollama:any", "strategy": "evolve"}, set()),
    ],
)
def test_only_the_limits_that_apply_are_named(options, applied):
    assert {name for name, limit in limits_of(load_settings(**options)).items() if limit} == applied


def test_a_notebook_shows_the_answer_only_where_it_is_known():
    answers = tuple(np.flipud(grid) for grid in MIRROR.test_inputs)
    known, unknown = (arcfast.solve(t, **QUICK) for t in (Task(MIRROR, answers), MIRROR))
    assert "answer" in known._repr_html_() and "answer" not in unknown._repr_html_()
    assert known.to_dict()["predictions"] == unknown.to_dict()["predictions"]
