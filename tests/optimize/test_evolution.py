import pickle
from collections import Counter

import numpy as np
import pytest
from arcfast.optimize import Case, Evaluation, Evolution, EvolveSettings, Problem, evolve
from arcfast.optimize.evolution import log_weights


def requests_made(start, evaluate=list, children=lambda request: [], **settings):
    made = []

    def propose(requests):
        made.extend(requests)
        return [children(request) for request in requests]

    return made, evolve(Problem(start, propose, evaluate), EvolveSettings(**settings))


def increment(requests):
    return [[sum(request.parents) + 1 + request.radical] for request in requests]


def test_weights_follow_the_formula():
    scores, children = np.array([0.1, 0.5, 0.9]), np.array([0, 3, 1])
    expected = 1 / (1 + np.exp(-10 * (scores - 0.6))) / (1 + 0.2 * children)
    np.testing.assert_allclose(np.exp(log_weights(scores, children, 0.6, 10, 0.2)), expected)


def test_parents_crossovers_and_strengths_come_at_the_published_rates():
    scores = [0.2, 0.4, 0.5, 0.6]
    made, _ = requests_made(scores, parents=4000, iterations=1)
    mutations = [request for request in made if request.aim == "mutate"]
    crossovers = [request for request in made if request.aim == "cross"]
    assert len(mutations) == 4000
    assert len(crossovers) == pytest.approx(1000, rel=0.1)
    assert all(len(set(request.parents)) == 3 for request in crossovers)
    assert sum(request.radical for request in mutations) == pytest.approx(2000, rel=0.1)
    weights = 1 / (1 + np.exp(-10 * (np.array(scores) - 0.525)))
    drawn = Counter(request.parents[0] for request in mutations)
    np.testing.assert_allclose([drawn[s] / 4000 for s in scores], weights / sum(weights), atol=0.02)


def test_a_parent_with_children_is_drawn_less():
    def evaluate(names):
        return [Evaluation(0, viable=name != "child") for name in names]

    def children(request):
        return ["child"] if request.parents == ("a",) else []

    made, _ = requests_made(["a", "b"], evaluate, children, iterations=100)
    assert sum(request.parents == ("a",) for request in made) < 60
    assert not any("child" in request.parents for request in made)


def test_scores_of_any_size_can_be_crossed():
    made, _ = requests_made([-1e9, 0, 1e9], crossover=1, iterations=1)
    assert {request.parents for request in made if request.aim == "cross"} == {(1e9, 0, -1e9)}


@pytest.mark.parametrize(("verify", "members"), [(True, 1), (False, 5)])
def test_verification_rejects_a_child_like_its_parent(verify, members):
    _, result = requests_made([1], children=lambda r: r.parents, iterations=1, verify=verify)
    assert len(result.members) == members


def test_cases_share_a_kind_and_holdouts_stay_hidden():
    cases = [Case(0, "a"), Case(1, "a"), Case(2, "a"), Case(3, "b")]
    verdicts = [Evaluation(0, cases=cases, holdout=[Case(9, "a")]), Evaluation(1, cases=[])]
    made, _ = requests_made(["open", "done"], lambda xs: verdicts, cases=2, iterations=100)
    shown = Counter(request.cases for request in made)
    assert set(shown) == {(0, 1), (0, 2), (1, 2), (3,)}
    assert shown[3,] == pytest.approx(100, rel=0.3)
    assert {request.parents for request in made} == {("open",)}


@pytest.mark.parametrize(
    ("log", "changes"),
    [
        ("none", []),
        ("ancestors", ["ra", "raa"]),
        ("neighbours", ["ra", "raa", "rab"]),
    ],
)
def test_the_learning_log(log, changes):
    def evaluate(names):
        return [Evaluation(len(name) * 100, viable=name[-1] != "b") for name in names]

    def children(request):
        return [request.parents[0] + "a", request.parents[0] + "b"]

    settings = {"parents": 1, "iterations": 3, "crossover": 0, "percentile": 100, "log": log}
    made, _ = requests_made(["r"], evaluate, children, **settings)
    assert made[-1].parents == ("raa",)
    lessons = [(lesson.parent, lesson.child, lesson.gain) for lesson in made[-1].lessons]
    assert lessons == [(name[:-1], name, 100) for name in changes]


def test_it_stops_at_the_wanted_number_of_solutions():
    problem = Problem([0], increment, lambda xs: [Evaluation(x, solved=x > 3) for x in xs])
    result = evolve(problem, EvolveSettings(parents=1, crossover=0, solutions=2, iterations=99))
    assert len(result.solutions) == 2
    assert result.solutions[-1] is result.members[-1]


def test_a_pickled_evolution_resumes_exactly():
    evolution = Evolution(Problem([0], increment, list), seed=3)
    evolution.step()
    resumed = pickle.loads(pickle.dumps(evolution)).run()
    assert [m.candidate for m in resumed.members] == [m.candidate for m in evolution.run().members]
    assert resumed.iteration == 16
