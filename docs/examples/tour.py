"""The shortest round trip through twelve towns, by swarm and by evolution."""

import random

import numpy as np
from arcfast import optimize

TOWNS = np.exp(2j * np.pi * np.arange(12) / 12)  # on a circle, so the best tour is known
SHORTEST = 12 * abs(TOWNS[1] - TOWNS[0])
chance = random.Random(0)


def propose(requests):
    return [[child(request) for _ in range(request.count)] for request in requests]


def child(request):
    if not request.parents:
        return tuple(chance.sample(range(12), 12))
    tour = chance.choice(request.parents)
    i, j = sorted(chance.sample(range(13), 2))
    return tour[:i] + tour[i:j][::-1] + tour[j:]


def evaluate(tours):
    lengths = [abs(TOWNS[list(tour)] - TOWNS[np.roll(tour, 1)]).sum() for tour in tours]
    return [optimize.Evaluation(-length, solved=length < SHORTEST + 1e-9) for length in lengths]


def embed(tours):
    """Tours are near each other when they share roads."""
    roads = np.zeros((len(tours), 12, 12))
    for used, tour in zip(roads, tours, strict=True):
        used[tour, np.roll(tour, 1)] = used[np.roll(tour, 1), tour] = 1
    return roads.reshape(len(tours), -1)


problem = optimize.Problem([(0, 5, 10, 3, 8, 1, 6, 11, 4, 9, 2, 7)], propose, evaluate, embed)
swarm = optimize.swarm(problem, optimize.SwarmSettings(iterations=200))
evolution = optimize.evolve(problem, optimize.EvolveSettings(iterations=2000, percentile=99))
print("swarm:    ", swarm.best.candidate, "after", len(swarm.members), "tours")
print("evolution:", evolution.best.candidate, "after", len(evolution.members), "tours")
