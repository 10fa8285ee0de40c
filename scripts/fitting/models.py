"""The four fits: the grammar's counts, the clues' weights, the jobs' priorities, the ranking."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from fitting.traces import first_right, needed_iterations
from scipy import optimize, sparse

BITS_THAT_HALVE_THE_ODDS = 4  # as in cpp/search/rank/ranking.cpp
# How far a weight is expected to lie from 0, in bits. Cross-validation on study tasks chose them.
ORDER_SPREAD = 1.0
SUBJECT_SPREAD = 1.0
CLUE_SPREAD = 1.2
RANK_SPREADS = {"rank: uses ": 1.0, "rank: bits of ": 0.3, "rank: breaks ": 3.0, "rank: ": 4.0}
# These have no natural zero.
UNCONSTRAINED = (
    "rank: none",
    "rank: misses",
    "rank: spread",
    "rank: share undone",
    "order: rate",
    "rate of ",
    "anchor: always",
    "aimed: always",
    "pairing: always",
)
SHORT_BITS = 40  # most right programs are no longer
EARLY_WORK = 15e6  # about two levels of the task's own job
LATENESS_EXPONENT, MOST_FOR_LATENESS = 0.4, 3.0  # 16 times the work counts three times as much
WORK_UNIT = 1e8  # keeps the rates near 1
# The operations that take each sort of subject without declaring it.
LEARNED_DRAWINGS = {
    "anchor": {"stamp", "surround", "shift", "move_to", "unite"},
    "aimed": {"surround", "veer"},
    "pairing": set(),
}
LARGEST_LOG_RATE = 20  # keeps the first steps of a fit finite
LEAST_WEIGHT = 0.05  # smaller ones are left out of the file


def _weight_of(answer: dict, trace: dict) -> float:
    """How much a right answer counts. A long one counts less, since some of its steps may be
    accidents. One that was found late counts more, since it stands for those that the order
    kept from being found at all."""
    work = sum(iteration["work"] for iteration in trace["iterations"][: answer["iteration"] + 1])
    lateness = min(MOST_FOR_LATENESS, max(1.0, work / EARLY_WORK) ** LATENESS_EXPONENT)
    return (
        lateness * min(1.0, SHORT_BITS / max(1.0, answer["features"].get("rank: length", 0))) ** 2
    )


def fit_grammar(solved: Sequence[dict], current: Sequence[dict]) -> dict[str, float]:
    """How many right answers used each production and choice, and the work of one try today."""
    productions = current[0]["tries"]

    def exists(name: str) -> bool:
        """An earlier build may have had other productions and operations."""
        return name in productions or name.partition(" ")[0] in current[0]["calls"]

    uses = Counter(dict.fromkeys(productions, 0))
    for trace in solved:
        if answer := first_right(trace):
            uses.update(dict.fromkeys(filter(exists, answer["uses"]), _weight_of(answer, trace)))
    tries, passes = Counter(), Counter()
    for trace in current:
        for name, (count, work) in trace["tries"].items():
            tries[name] += count
            passes[name] += work
    counts = {f"uses of {name}": round(count, 1) for name, count in uses.items()}
    return counts | {f"work of {name}": passes[name] / tries[name] for name in +tries}


def fit_order(traces: Sequence[dict]) -> dict[str, float]:
    """A Poisson regression of the iterations that led to the right answer, on their work."""
    rows, needed, work = [], [], []
    for trace in traces:
        iterations, chain = trace["iterations"], needed_iterations(trace)
        iterations = iterations[: max(chain) + 1] if chain else iterations
        for index, iteration in enumerate(iterations):
            # The task's own first iteration is always taken, and an unfinished one has no work.
            if index and iteration["work"]:
                rows.append(iteration["features"] | {"order: rate": 1})
                needed.append(index in chain)
                work.append(iteration["work"] / WORK_UNIT)
    fitted = _fit_rates(rows, needed, work, lambda name: ORDER_SPREAD)
    fitted.pop("order: rate", None)
    return fitted


def fit_subjects(traces: Sequence[dict], productions: tuple[str, ...]) -> dict[str, float]:
    """Poisson regressions of the sets of objects that right answers drew from, on their clues,
    and of the operations that they drew with, on the same sets."""
    rows, used, weights, cases = [], [], [], []
    for trace in traces:
        if (answer := first_right(trace)) is None:
            continue
        takers: dict[int, set[str]] = {}
        for identity, operation in answer["subjects"]:
            takers.setdefault(identity, set()).add(operation)
        jobs: dict[int, list[dict]] = {}
        for subject in trace["subjects"]:
            jobs.setdefault(trace["iterations"][subject["iteration"]]["job"], []).append(subject)
        weight = _weight_of(answer, trace)
        for subjects in jobs.values():
            distinct = {(c["hash"], _sort_of(c)): c for c in subjects}
            taken = [
                takers.get(identity, set()) & _takers_of(productions, sort)
                for identity, sort in distinct
            ]
            for subject, operations in (
                zip(distinct.values(), taken, strict=True) if any(taken) else ()
            ):
                rows.append(subject["features"])
                used.append(weight * bool(operations))
                weights.append(weight)
                if operations:
                    cases.append((subject, operations, weight))
    rates = _fit_rates(rows, used, weights, lambda name: SUBJECT_SPREAD)
    return {
        name: -rate
        for name, rate in (rates | _fit_clues(cases, traces[0]["clues"], productions)).items()
    }


def _sort_of(subject: dict) -> str:
    return next(iter(subject["features"])).partition(":")[0]


@cache
def _operations_on(productions: tuple[str, ...], sort: str) -> set[str]:
    """The operations of the drawings' stage that take a sort of subject."""
    sorts = "Anchor|Model|Figure|Row|Legend|Slots" if sort == "anchor" else sort.title()
    return {found[1] for name in productions if (found := re.match(rf"(?:{sorts}): (\w+)", name))}


def _takers_of(productions: tuple[str, ...], sort: str) -> set[str]:
    return _operations_on(productions, sort) | LEARNED_DRAWINGS[sort]


def _fit_clues(
    cases: Sequence[tuple[dict, set[str], float]],
    clues: Sequence[str],
    productions: tuple[str, ...],
) -> dict[str, float]:
    """Each clue counts from its mean, so that the grammar's counts keep their meaning."""
    values = np.array([subject["clues"] for subject, _, _ in cases])
    means = values.mean(axis=0)
    rows, used, weights = [], [], []
    for (subject, takers, weight), centred in zip(cases, values - means, strict=True):
        sort = _sort_of(subject)
        for operation in _operations_on(productions, sort):
            names = (f"clue: {operation} if {clue}" for clue in clues)
            rows.append(
                dict(zip(names, centred, strict=True)) | {f"rate of {operation} on {sort}": 1}
            )
            used.append(weight * (operation in takers))
            weights.append(weight)
    rates = _fit_rates(rows, used, weights, lambda name: CLUE_SPREAD)
    fitted = {name: rate for name, rate in rates.items() if name.startswith("clue: ")}
    for operation in {name.split()[1] for name in fitted}:
        slopes = [fitted.get(f"clue: {operation} if {clue}", 0) for clue in clues]
        fitted[f"clue: {operation} if always"] = -float(means @ slopes)
    return fitted


def _fit_rates(
    rows: Sequence[dict[str, float]],
    events: Sequence[float],
    exposures: Sequence[float],
    spread: Callable[[str], float],
) -> dict[str, float]:
    """A Poisson regression: the weights give the logarithm, to base 2, of the events' rate."""
    names, features = _matrix(rows)
    hits, exposure = np.array(events, float), np.array(exposures)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_rate = math.log(2) * (features @ weights)
        expected = exposure * np.exp(np.minimum(log_rate, LARGEST_LOG_RATE))
        return (expected - hits * log_rate).sum(), math.log(2) * features.T @ (expected - hits)

    return _minimize(loss, names, spread, {})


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
    scale = -math.log(2) / BITS_THAT_HALVE_THE_ODDS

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
