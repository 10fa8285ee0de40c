"""The three fits: the grammar's counts, the agenda's priorities, and the ranking's weights."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import optimize, sparse

BITS_THAT_HALVE_A_CHANCE = 4  # as in cpp/search/rank/ranking.cpp
# How far a weight is expected to lie from 0, in bits. Cross-validation on study tasks chose them.
ORDER_SPREAD = 1.0
RANK_SPREADS = {"rank: uses ": 1.0, "rank: bits of ": 0.3, "rank: breaks ": 3.0, "rank: ": 4.0}
# These have no natural zero.
UNCONSTRAINED = ("rank: none", "rank: misses", "rank: spread", "rank: share undone", "order: rate")
SHORT_BITS = 40  # most right programs are no longer
EARLY_WORK = 15e6  # about two levels of the task's own job
LEAST_WEIGHT = 0.05  # smaller ones are left out of the file


def first_right(trace: dict) -> dict | None:
    return next((answer for answer in trace["answers"] if all(answer["right"])), None)


def _say_of(answer: dict, trace: dict) -> float:
    """A long program has less, since some of its parts may be accidents. One that was found late
    has more, since it stands for those that the order kept from being found at all."""
    work = sum(step["work"] for step in trace["steps"][: answer["step"] + 1])
    lateness = min(3.0, max(1.0, work / EARLY_WORK) ** 0.4)
    return lateness * min(1.0, SHORT_BITS / max(1.0, answer["features"].get("rank: length", 0)))


def fit_grammar(traces: Sequence[dict]) -> dict[str, float]:
    """How many right answers used each production and choice, and the work of one try."""
    uses = Counter(dict.fromkeys(traces[0]["efforts"], 0))
    tries, passes = Counter(), Counter()
    for trace in traces:
        if answer := first_right(trace):
            share = _say_of(answer, trace)
            uses.update(dict.fromkeys(answer["uses"], share))
        for name, (count, work) in trace["efforts"].items():
            tries[name] += count
            passes[name] += work
    counts = {f"uses of {name}": round(count, 1) for name, count in uses.items()}
    return counts | {f"work of {name}": passes[name] / tries[name] for name in +tries}


def fit_order(traces: Sequence[dict]) -> dict[str, float]:
    """A Poisson regression of the steps that led to the right answer, on their work."""
    rows, needed, work = [], [], []
    for trace in traces:
        steps, chain = trace["steps"], set()
        if (answer := first_right(trace)) is not None:
            steps, step = steps[: answer["step"] + 1], answer["step"]
            while step >= 0:
                chain.add(step)
                step = steps[step]["after"]
        for index, step in enumerate(steps):
            # The task's own first step is always taken, and an unfinished one has no work.
            if index and step["work"]:
                rows.append(step["features"] | {"order: rate": 1})
                needed.append(index in chain)
                work.append(step["work"] / 1e8)
    names, features = _matrix(rows)
    hits, exposure = np.array(needed, float), np.array(work)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_rate = math.log(2) * (features @ weights)
        expected = exposure * np.exp(log_rate)
        return (expected - hits * log_rate).sum(), math.log(2) * features.T @ (expected - hits)

    fitted = _minimize(loss, names, lambda name: ORDER_SPREAD, {})
    fitted.pop("order: rate", None)
    return fitted


def fit_ranking(traces: Sequence[dict], start: dict[str, float]) -> dict[str, float]:
    """Makes the right answer to each test input, or there being none, as likely as it can."""
    rows, tasks, cases, chosen, shares = [], [], [], [], []
    for task, trace in enumerate(traces):
        answers, first = [a for a in trace["answers"] if a["features"]], len(rows)
        rows += [*(answer["features"] for answer in answers), trace["none"]]
        tasks += [task] * (len(answers) + 1)
        tests = len(trace["answers"][0]["right"])
        for test in range(tests):
            right = [first + n for n, answer in enumerate(answers) if answer["right"][test]]
            chosen += right or [len(rows) - 1]
            cases += [len(shares)] * max(1, len(right))
            shares.append(1 / tests)
    names, features = _matrix(rows)
    tasks, cases, chosen, shares = map(np.array, (tasks, cases, chosen, shares))
    scale = -math.log(2) / BITS_THAT_HALVE_A_CHANCE

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = scale * (features @ weights)
        all_total, all_shares = _softmax(logits, tasks)
        right_total, right_shares = _softmax(logits[chosen], cases)
        slopes = all_shares - np.bincount(chosen, right_shares * shares[cases], len(rows))
        return all_total.sum() - shares @ right_total, scale * features.T @ slopes

    def spread(name: str) -> float:
        return next(value for prefix, value in RANK_SPREADS.items() if name.startswith(prefix))

    return _minimize(loss, names, spread, start)


def _softmax(logits: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's log of the sum of exponentials, and each row's share of it."""
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    totals = np.logaddexp.reduceat(logits, firsts)
    return totals, np.exp(logits - totals[groups])


def _matrix(rows: Sequence[dict[str, float]]) -> tuple[list[str], sparse.csr_array]:
    names = sorted({name for row in rows for name in row})
    columns = {name: column for column, name in enumerate(names)}
    amounts = [amount for row in rows for amount in row.values()]
    indices = [columns[name] for row in rows for name in row]
    starts = np.cumsum([0, *map(len, rows)])
    return names, sparse.csr_array((amounts, indices, starts), (len(rows), len(names)))


def _minimize(
    loss: Callable, names: list[str], spread: Callable[[str], float], start: dict[str, float]
) -> dict[str, float]:
    spreads = np.array([100 if name.startswith(UNCONSTRAINED) else spread(name) for name in names])

    def penalized(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slopes = loss(weights)
        return value + ((weights / spreads) ** 2).sum() / 2, slopes + weights / spreads**2

    first = np.array([start.get(name, 0.0) for name in names])
    weights = optimize.minimize(
        penalized, first, jac=True, method="L-BFGS-B", options={"maxiter": 1500}
    ).x
    return {name: w for name, w in zip(names, weights, strict=True) if abs(w) >= LEAST_WEIGHT}
