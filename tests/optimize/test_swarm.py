import zlib

import numpy as np
import pytest
from arcfast.optimize import Evaluation, Problem, Swarm, SwarmSettings, swarm

PEAK = np.array([3.0, -2, 1, 4])


class Landscape:
    """Points near a peak. Proposals depend on the request alone, as a replayed model's would."""

    def __init__(self):
        self.steps = []

    def propose(self, requests):
        self.steps.append(requests)
        return [self.group(request) for request in requests]

    def group(self, request):
        random = np.random.default_rng(zlib.crc32(repr(request).encode()))
        centre = np.mean(request.parents, axis=0) if request.parents else np.zeros(4)
        return [tuple(row) for row in (centre + random.normal(size=(request.count, 4))).tolist()]

    def evaluate(self, points):
        return -np.linalg.norm(np.array(points) - PEAK, axis=1)

    def run(self, embed=np.array, start=(), **settings):
        return swarm(Problem(start, self.propose, self.evaluate, embed), SwarmSettings(**settings))

    def aims(self):
        return [[request.aim for request in step] for step in self.steps]


@pytest.mark.parametrize("move", ["nearest", "own"])
@pytest.mark.parametrize("change", [{"w": 2.0}, {"c1": 0.0}, {"c2": 0.2}])
def test_each_coefficient_steers_later_proposals(move, change):
    usual, again, changed = Landscape(), Landscape(), Landscape()
    usual.run(move=move), again.run(move=move), changed.run(move=move, **change)
    assert usual.steps == again.steps
    assert usual.steps[:2] == changed.steps[:2]
    assert usual.steps[2:] != changed.steps[2:]


def test_published_defaults_and_parents():
    landscape = Landscape()
    result = landscape.run(patience=99, particle_patience=99)
    assert landscape.aims() == [["fresh"] * 6] + [["blend"] * 6] * 10
    assert len(result.members) == 6 + 10 * 6 * 5
    for iteration, requests in enumerate(landscape.steps[1:]):
        leader = max(result.members[: 6 + 30 * iteration], key=lambda member: member.score)
        for particle, request in zip(result.particles, requests, strict=True):
            assert request.parents[0] == particle.path[iteration].candidate
            assert request.parents[2] == leader.candidate
    assert result.best.score == max(member.score for member in result.members) > -1.5


def test_nearest_never_revisits_and_may_take_another_particles_candidate():
    result = Landscape().run(patience=99, particle_patience=99)
    assert all(len(set(particle.path)) == 11 for particle in result.particles)
    first = result.particles[0]
    assert any((member.id - 6) % 30 >= 5 for member in first.path[1:])


@pytest.mark.parametrize("move", ["own", "fittest"])
def test_other_moves_stay_within_the_particles_brood(move):
    # With no pull and no speed, the target is the particle's own position.
    result = Landscape().run(move=move, iterations=1, c1=0, c2=0)
    for index, particle in enumerate(result.particles):
        group = result.members[6 + 5 * index : 11 + 5 * index]
        here = np.array(particle.path[0].candidate)
        nearness = [here @ member.candidate / np.linalg.norm(member.candidate) for member in group]
        scores = [member.score for member in group]
        assert particle.position is group[np.argmax(nearness if move == "own" else scores)]
        assert particle.best.score >= max(scores)


def test_without_an_embedder_particles_move_to_the_fittest():
    plain, fittest = Landscape(), Landscape()
    assert plain.run(embed=None).paths() == []
    fittest.run(move="fittest")
    assert plain.steps == fittest.steps


def test_stagnation_brings_a_crossover_then_a_restart():
    landscape = Landscape()
    landscape.evaluate = lambda points: [0.0] * len(points)
    landscape.run(iterations=4, move="fittest")
    assert [step[0] for step in landscape.aims()] == [
        *["fresh", "blend", "blend", "blend"],
        *["cross", "restart", "blend"],
    ]


def test_a_better_crossover_replaces_the_worst_particle():
    def propose(requests):
        aims = {"fresh": lambda r: [r.particle], "cross": lambda r: [sum(r.parents)]}
        return [aims.get(request.aim, lambda r: [])(request) for request in requests]

    settings = SwarmSettings(iterations=4, particle_patience=99)
    result = swarm(Problem([], propose, list), settings)
    assert [particle.best.candidate for particle in result.particles] == [5 + 4, 1, 2, 3, 4, 5]


def test_stuck_particles_restart_except_the_leader():
    def propose(requests):
        return [[{"fresh": r.particle, "blend": -1, "restart": -2}[r.aim]] for r in requests]

    result = swarm(Problem([], propose, list), SwarmSettings(iterations=4, patience=99))
    assert [member.candidate for member in result.members].count(-2) == 5
    assert result.particles[5].best.candidate == result.best.candidate == 5


def test_a_solution_ends_the_search_and_beats_a_higher_score():
    def propose(requests):
        return [[1 if request.aim == "fresh" else 0] for request in requests]

    result = swarm(Problem([], propose, lambda xs: [Evaluation(x, solved=not x) for x in xs]))
    assert (result.iteration, result.best.candidate) == (1, 0)


def test_first_candidates_take_at_most_half_of_the_particles():
    start = [(float(n), 1.0, 0.0, 0.0) for n in range(5)]
    result = Landscape().run(start=start, iterations=0)
    seats = [particle.position.candidate for particle in result.particles]
    assert [seat for seat in seats if seat in start] == start[:3]


def test_paths_keep_the_distances_of_a_flat_swarm():
    result = Landscape().run(embed=lambda points: np.array(points)[:, :2] @ np.eye(2, 9))
    stops = [stop for path in result.paths() for stop in path]
    assert [stop[0] for stop in stops] == [m for p in result.particles for m in p.path]
    drawn = np.array([complex(x, y) for _, x, y in stops])
    real = np.array([complex(*member.candidate[:2]) for member, _, _ in stops])
    real /= abs(real)
    np.testing.assert_allclose(abs(drawn - drawn[0]), abs(real - real[0]), atol=1e-4)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (Problem([], lambda requests: [[]] * len(requests), list), "no candidate"),
        (Problem([1], lambda requests: [], list), "0 lists for 5 requests"),
        (Problem([1], None, lambda xs: []), "0 scores for 1"),
        (Problem([1], None, lambda xs: [np.nan]), "finite"),
        (Problem([1], None, list, lambda xs: [1.0]), "shape"),
    ],
)
def test_a_faulty_problem_is_named(problem, message):
    with pytest.raises(ValueError, match=message):
        Swarm(problem)
