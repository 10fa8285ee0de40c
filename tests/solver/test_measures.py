import pytest
from arcfast import programs
from arcfast.solver.evaluation.measures import correctness, penalty, simplicity
from arcfast.solver.settings import FitnessSection


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = [1, 2, 3, 4, 5]", 0),
        ("if x > 1:\n    pass\nelif y:\n    pass", 2 * 0.005 + 0.002),
        ("x = (1, 2, 3, 4, 5, 6), {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6}", 0.04),
        ("x = [1, 2, 3, 4, 5, 6]\n" * 9, 0.15),
        ("def (", 0.1),
        ("x = '\0'", 0.1),
        ("-" * 100_000 + "1", 0.1),
    ],
    ids=range(7),
)
def test_penalty(code, expected):
    assert penalty(code, FitnessSection()) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("accuracies", "baseline", "expected"),
    [
        ([0.5, 0.7], 0.6, 0.2),
        ([1, 0.6], 0.6, 0.55),
        ([1, 1 - 1e-9], 0.6, 0.9),
        ([1, 1], 0.6, 1),
        ([0, 0], 0.9, 0),
        ([1, 1], 1, 1),  # the identity fits, which must not divide by zero
        ([1, 0], 1, 0.1),
    ],
)
def test_correctness_meets_the_articles_anchors(accuracies, baseline, expected):
    assert correctness(accuracies, baseline) == pytest.approx(expected)


def test_simplicity_prefers_short_code_and_few_constants():
    assert simplicity("f(a, 3, 3, 20)") == pytest.approx(
        0.2 / (1 + 3 / 20) + 0.4 / (1 + 1 / 2) + 0.4 / (1 + 14 / 3000)
    )
    assert simplicity("f(a)") > simplicity("f(a)\n" * 50)
    assert simplicity("f(a)") > simplicity("f(0)") > simplicity("f(7)") > simplicity("f(")


def test_a_native_program_is_as_simple_as_its_source():
    part = programs.parse("translate(recolor(grid, 3, 7), -2, 12)")
    program = programs.parse("overlay(part, flip(part, 1))", part=part)
    assert simplicity(program) == simplicity(program.source)
