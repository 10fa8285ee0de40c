"""The strategies and the runner's limits, on the native proposer."""

import pickle
import threading

import arcfast
import numpy as np
import pytest
from arcfast import programs
from arcfast.optimize import Request
from arcfast.solver import Draft, StopReason, load_settings, solve_task
from arcfast.solver.native.finishing import Finisher
from arcfast.solver.native.proposer import NativeProposer
from arcfast.solver.ranking import Conclusion
from arcfast.solver.strategies import mixed

from tests.support.puzzles import answers_first, context_for, make_puzzle, source

STRATEGIES = ["swarm", "evolve", "single", "sample"]
NOISE = make_puzzle(lambda grid: np.random.default_rng(grid.sum()).integers(0, 9, grid.shape))


def solve(puzzle, strategy, evaluations, brood=100, **options):
    native = {"evaluations": evaluations, "brood": brood}
    settings = load_settings(strategy=strategy, native=native, **options)
    return solve_task(puzzle, settings)


def sources(result):
    return [candidate.source for candidate in result.candidates]


@pytest.mark.parametrize("strategy", ["swarm", "evolve", "single", "ensemble"])
def test_each_strategy_that_learns_finds_a_rule_of_two_steps(strategy):
    def rule(grid):
        return np.fliplr(grid).repeat(2, 0).repeat(2, 1)

    puzzle, members = make_puzzle(rule), {"members": ["swarm", "evolve"]}
    # Any one seed may be unlucky, and which one changes with every new operation.
    results = [solve(puzzle, strategy, 30_000, seed=n, ensemble=members) for n in range(12)]
    assert sum(answers_first(result, puzzle, rule) for result in results) >= 3


def test_sampling_finds_a_rule_of_one_step():
    puzzle = make_puzzle(np.fliplr)
    assert answers_first(solve(puzzle, "sample", 50_000), puzzle, np.fliplr)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_limit_stops_a_search_and_never_shapes_it(strategy):
    short, long = solve(NOISE, strategy, 3000), solve(NOISE, strategy, 6000)
    assert (short.stop_reason, short.evaluations) == (StopReason.EVALUATIONS, 3000)
    assert sources(short) == sources(long)[: len(short.candidates)] != sources(long)
    assert sources(solve(NOISE, strategy, 3000, seed=1)) != sources(short)


def test_time_the_deadline_and_an_interrupt_each_stop_a_search():
    settings = load_settings(strategy="sample", native={"evaluations": 1}, time=0.05)
    interrupt = threading.Event()
    interrupt.set()
    results = [
        solve_task(NOISE, settings, **limit)
        for limit in ({"share": 9}, {"share": 0}, {"interrupt": interrupt})
    ]
    assert [result.stop_reason for result in results] == ["time", "deadline", "interrupted"]
    for result in results:
        assert not result.stop_reason.final
        assert [np.array_equal(*pair) for pair in result.attempts] == [False, False]


@pytest.mark.parametrize("change", [{"w": 3}, {"c1": 0}, {"c2": 0}, {"move": "fittest"}])
def test_the_swarms_moves_steer_native_proposals(change):
    usual, changed = ({"move": "nearest"} | other for other in ({}, change))
    results = [solve(NOISE, "swarm", 2000, brood=10, swarm=swarm) for swarm in (usual, changed)]
    assert sources(results[0]) != sources(results[1])


def test_a_result_survives_pickling_with_its_lineage_and_paths():
    result = solve(NOISE, "swarm", 10_000)
    copy = pickle.loads(pickle.dumps(result))
    assert (sources(copy), copy.paths) == (sources(result), result.paths)
    assert all(parent < c.id for c in copy.candidates for parent in c.parents)
    assert any(len(candidate.parents) == 2 for candidate in copy.candidates)
    assert all(0 <= stop.candidate < len(copy.candidates) for path in copy.paths for stop in path)


@pytest.mark.parametrize("task_id", ["007bbfb7", "00d62c1b"])
def test_bred_programs_print_as_python_that_does_the_same(task_id):
    puzzle = arcfast.load_tasks(f"arc1/train:{task_id}")[0].puzzle
    options = {"native": {"evaluations": 3000, "brood": 10}, "strategy": "swarm"}
    bred = solve_task(puzzle, load_settings(**options, swarm={"finish": 0})).candidates
    printed = context_for(puzzle).evaluate([Draft(c.source, "test") for c in bred])
    assert len(bred) > 30
    for native, python in zip(bred, printed, strict=True):
        assert native.behaviour == python.behaviour, (native.source, python.errors)


def test_crossover_joins_what_two_parents_do():
    puzzle = make_puzzle(lambda grid: np.choose(grid, [0, 7, 8, 9, 4, 6]))
    halves = ["recolor(recolor(grid, 1, 7), 2, 8)", "recolor(recolor(grid, 3, 9), 5, 6)"]
    context = context_for(puzzle)
    parents = context.evaluate([Draft(programs.parse(half), "test") for half in halves])
    [[child]] = NativeProposer(context).propose([Request("cross", tuple(parents))])
    assert (child.fits, child.parents) == (True, (0, 1))


def test_python_is_never_mutated_natively():
    context = context_for(NOISE)
    parents = context.evaluate([Draft(source("grid"), "test")])
    [[child]] = NativeProposer(context).propose([Request("mutate", tuple(parents))])
    assert child.parents == ()


def test_a_fit_that_a_limit_left_unfinished_still_has_a_vote():
    puzzle = make_puzzle(np.fliplr)
    context = context_for(puzzle)
    steps = ["crop_to_content(recolor(grid, 1, 0))", "flip(grid, 1)"]
    miss, fit = context.evaluate([Draft(programs.parse(step), "test") for step in steps])
    finisher = Finisher(context, effort=0.001)
    finisher.finish(miss)
    context.budget.allows_step = lambda: False
    finisher.finish(fit)
    conclusion = finisher.conclude(Conclusion.of(True))
    assert len(conclusion.votes) > 1
    assert conclusion.leaders[0] is fit


@pytest.mark.parametrize(("effort", "swarms"), [(0.04, False), (0.05, True)])
def test_auto_gives_part_of_a_large_effort_to_a_swarm(effort, swarms, monkeypatch):
    monkeypatch.setattr(mixed, "LEAST_EFFORT", 0.05)
    result = solve_task(NOISE, load_settings(search={"effort": effort}))
    assert bool(result.paths) == swarms
    assert (result.stop_reason, result.sure) == (StopReason.EFFORT, False)
    assert all(0 < sum(p.probability for p in ranking) <= 1 for ranking in result.predictions)


def test_a_sure_search_needs_no_swarm():
    result = solve_task(make_puzzle(np.fliplr), load_settings(search={"effort": 8}))
    assert (result.sure, result.paths) == (True, [])
