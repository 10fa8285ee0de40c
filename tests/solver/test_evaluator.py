import numpy as np
import pytest
from arcfast import kernels, programs
from arcfast.solver import Draft
from arcfast.solver.candidate import by_merit
from arcfast.solver.embedding import Positions
from arcfast.solver.protocols import Entry, ReplayDiverged
from arcfast.solver.ranking import fits_first, predict, votes_by_rank
from arcfast.tasks import Example, Puzzle

from tests.support.puzzles import MemoryJournal, context_for, make_puzzle, source

MIRROR = make_puzzle(np.fliplr)


def evaluate(*given, puzzle=MIRROR, **options):
    return context_for(puzzle, **options).evaluate([Draft(program, "test") for program in given])


def attempts(puzzle, ranked):
    return [ranking[:2] for ranking in predict(puzzle, ranked, votes_by_rank(puzzle, ranked))]


def test_a_native_program_and_its_source_score_alike():
    program = programs.parse("rotate(grid)")
    native, python = evaluate(program, program.source)
    expected = [kernels.fitness(np.rot90(given), wanted) for given, wanted in MIRROR.examples]
    assert native.pair_fitness == python.pair_fitness == pytest.approx(expected)
    assert native.pair_accuracy[:2] == (0, 0)  # the wrong shape
    assert native.behaviour == python.behaviour
    assert [grid.tolist() for grid in python.predictions] == [
        np.rot90(grid).tolist() for grid in MIRROR.test_inputs
    ]


@pytest.mark.parametrize("weights", [{}, {"dimension": 0.15, "color": 0.2, "pixel": 0.3}])
def test_neither_a_penalty_nor_the_weights_stop_a_program_from_fitting(weights):
    bloat = "x = [1, 2, 3, 4, 5, 6]\n" * 9
    miss = "import numpy\n" + source(
        "numpy.where(grid.cumsum().reshape(grid.shape) < 4, 9, grid)[:, ::-1]"
    )
    near, fit = evaluate(miss, bloat + source("grid[:, ::-1]"), fitness=weights)
    assert (fit.fits, fit.penalty, near.fits) == (True, 0.15, False)
    assert near.fitness > fit.fitness
    assert by_merit([near, fit])[0] is fit and fit.objective > near.objective


def test_a_program_is_scored_once_and_keeps_its_score():
    context = context_for(MIRROR)
    first, twin = context.evaluate([Draft(source("grid"), "a"), Draft(source("grid"), "b")])
    context.next_step()
    assert context.evaluate([Draft(source("grid"), "c")]) == [first] == [twin] == context.candidates


@pytest.mark.parametrize(
    "program",
    [
        source("1 / 0"),
        source("grid + 10"),
        source("grid.repeat(129, 0)"),
        source("grid[:0]"),
        programs.parse("scale(scale(grid, 8), 8)"),
        programs.parse("crop(grid, 0, 0, 0, 0)"),
        programs.parse("overlay(grid, scale(grid, 2))"),
    ],
    ids=range(7),
)
def test_only_valid_grids_become_attempts(program):
    [candidate] = evaluate(program)
    assert (candidate.fitness, candidate.predictions) == (0, (None, None))
    assert all(candidate.errors)
    for first, second in attempts(MIRROR, [candidate]):
        assert first.author is None and not np.array_equal(first.grid, second.grid)


def test_attempts_differ_even_when_every_grid_in_sight_is_the_same():
    nine = np.full((1, 1), 9, np.uint8)
    puzzle = Puzzle("flat", (Example(nine, nine),), (nine,))
    [(first, second)] = attempts(puzzle, evaluate(programs.Program(), puzzle=puzzle))
    assert (first[0].tolist(), second[0].tolist()) == ([[9]], [[0]])


def test_the_second_attempt_is_chosen_for_each_test_input():
    candidates = evaluate(
        source("grid[:, ::-1]"),
        source("grid[:, ::-1] if len(grid) > 2 else grid"),
        source("grid.T"),
    )
    offers = attempts(MIRROR, by_merit(candidates))
    assert [(first.author, second.author) for first, second in offers] == [(0, 2), (0, 1)]


def test_a_strategy_may_state_its_own_order_but_fits_come_first():
    texts = ["flip(grid, 1)", "rotate(flip(grid, 0), 2)", "grid", "scale(grid, 2)"]
    short, long, same, large = candidates = evaluate(*map(programs.parse, texts))
    assert by_merit(candidates) == [short, long, same, large]
    assert fits_first([large, long, *by_merit(candidates)]) == [long, short, large, same]


def test_outcomes_that_cannot_repeat_are_replayed():
    journal = MemoryJournal()
    noisy = "import time\n" + source("[[int(d) for d in str(time.perf_counter_ns())]]")
    slow = "while True: pass"
    first = evaluate(noisy, slow, journal=journal, sandbox={"timeout": 0.1})
    again = evaluate(noisy, slow, journal=journal, sandbox={"timeout": 0.2})
    assert [(c.behaviour, c.errors) for c in again] == [(c.behaviour, c.errors) for c in first]
    assert not any(first[0].errors) and all(first[1].errors)
    assert list(journal.kept.values()) == again


def test_a_changed_request_is_noticed():
    context = context_for(MIRROR, MemoryJournal())
    context.remember("1/0", Entry("reply", "question", "answer"))
    assert (context.recall("1/0", "question"), context.recall("1/1", "")) == ("answer", None)
    with pytest.raises(ReplayDiverged):
        context.recall("1/0", "another question")


@pytest.mark.parametrize(("dimensions", "error"), [(None, 0.12), (100, 0.3), (20_000, 0.03)])
def test_behaviour_cosine_tracks_the_share_of_equal_cells(dimensions, error):
    puzzle = make_puzzle(np.fliplr, shapes=[(20, 20)] * 5)
    context = context_for(puzzle, dimensions=dimensions)
    texts = ["grid", "recolor(grid, 1, 7)", "translate(grid, 1, 0)", "flip(flip(grid))"]
    candidates = context.evaluate([Draft(programs.parse(text), "test") for text in texts])
    vectors = Positions(context)(candidates)
    cells = np.array([c.outputs + c.predictions for c in candidates])
    assert vectors.shape == (4, dimensions or 768)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(
        vectors @ vectors[0], (cells == cells[0]).mean((1, 2, 3)), atol=error
    )
    np.testing.assert_array_equal(vectors[0], vectors[3])
