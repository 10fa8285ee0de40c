import numpy as np
import pytest
from arcfast.solver import Draft, StopReason
from arcfast.solver.native.sweep import sweep, variants

from tests.support.model_server import EVERYTHING, ModelServer, by_turn, fenced, in_turn
from tests.support.puzzles import answers_first, context_for, make_puzzle, source
from tests.support.scripts import PUZZLE, ROWS, RUNGS, ladder, mirrored, question, rule, solve

ONE_AT_A_TIME = {"auto": {"strategy": "single"}, "single": {"rounds": 2}}
OVERFIT = source(f"(3 * grid + {ROWS} * (grid.shape[1] < 5)) % 10")


def test_no_call_is_made_when_the_search_is_sure():
    puzzle = make_puzzle(np.fliplr)
    with ModelServer(ladder) as server:
        result, _ = solve(server, puzzle)
    assert result.sure and answers_first(result, puzzle, np.fliplr) and not server.calls


def test_it_stops_once_independent_fits_agree_and_prefers_them():
    with ModelServer(in_turn(fenced(OVERFIT), fenced(RUNGS[2]))) as server:
        result, _ = solve(server, stronger={"model": "ollama:strong"}, **ONE_AT_A_TIME)
    assert (result.stop_reason, result.sure, result.calls) == (StopReason.FIT, True, 3)
    assert answers_first(result, PUZZLE, rule)
    assert not any(ROWS in question(call) or call.model == "strong" for call in server.calls)


def test_the_stronger_model_gets_what_the_first_leaves_open():
    with ModelServer(lambda call: fenced(RUNGS[2 * (call.model == "strong")])) as server:
        result, _ = solve(server, stronger={"model": "ollama:strong"}, **ONE_AT_A_TIME)
    assert [call.model for call in server.calls] == ["scripted"] * 3 + ["strong"] * 2
    assert result.sure and answers_first(result, PUZZLE, rule)


def test_a_wrong_constant_is_swept_rather_than_asked_about():
    nearly = source(f"(3 * grid + np.minimum({ROWS}, 2)) % 10")
    with ModelServer(in_turn(fenced(nearly))) as server:
        result, _ = solve(server, auto={"strategy": "single", "agreement": 1})
    assert (result.calls, result.best.origin) == (1, "sweep")
    assert answers_first(result, PUZZLE, rule)


@pytest.mark.parametrize(("capabilities", "calls"), [(["completion"], 2), (EVERYTHING, 4)])
def test_the_search_finishes_a_models_near_miss_before_another_call(capabilities, calls):
    puzzle, script = make_puzzle(mirrored), by_turn(fenced(RUNGS[2]), "It stands.")
    with ModelServer(script, capabilities=capabilities) as server:
        result, _ = solve(server, puzzle, auto={"repair": 3}, sweep={"variants": 0})
    assert (result.calls, result.sure, result.best.origin) == (calls, True, "repair")
    assert answers_first(result, puzzle, mirrored)
    assert "rung 2" in result.candidates[result.best.parents[0]].source


def swept(program, puzzle=PUZZLE, **settings):
    context = context_for(puzzle, sweep={"near_fitness": 0, **settings})
    draft = sweep(context, *context.evaluate([Draft(program, "test")]))
    return draft and context.evaluate([draft])[0]


def test_a_sweep_climbs_through_two_wrong_colors_and_keeps_comments():
    puzzle = make_puzzle(lambda grid: np.where(grid == 1, 7, np.where(grid == 2, 8, grid)))
    program = source("np.where(grid == 1, 6, np.where(grid == 2, 9, grid))  # né 6")
    assert swept(program, puzzle).source == program.replace("1, 6", "1, 7").replace("9", "8")
    assert swept(program, puzzle, variants=5) is None


def test_a_sweep_tries_the_declared_grid_and_stops_at_the_first_fit():
    program = (
        'PARAM_GRID = {"times": [0, 13, 3], "how": ["crash", "rows"], "unknown": [1]}\n'
        'def transform(grid, times=5, *, how="crash"):\n'
        f'    return (times * grid + {{"rows": {ROWS}}}[how]) % 10\n'
    )
    assert len(list(variants(program))) == 6
    best = swept(program)
    assert best.fits and "times=13, *, how='rows'" in best.source


@pytest.mark.parametrize("program", [RUNGS[0], "def transform(:", "PARAM_GRID = 3\n" + RUNGS[0]])
def test_a_sweep_that_wins_no_example_gives_nothing(program):
    assert swept(program) is None
