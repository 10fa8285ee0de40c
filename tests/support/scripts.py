"""Scripts for the model server, around a puzzle that no native program solves."""

import re

import numpy as np
from arcfast.solver import load_settings, solve_task
from arcfast.solver.llm import RunModels

from tests.support.model_server import fenced
from tests.support.puzzles import make_puzzle

HYPOTHESES = "\n".join(
    f"{n}. Hypothesis {word}: {'it goes on ' * 9}" for n, word in enumerate("ABC", 1)
)
ROWS = "np.arange(len(grid))[:, None]"

# Each is nearer than the last: no example right, then one, then all.
RUNGS = [
    f"def transform(grid):  # rung {number}\n    return {expression}"
    for number, expression in enumerate(
        [
            "(grid + grid + grid) % 10",
            f"(grid + grid + grid + np.minimum({ROWS}, len('ab'))) % 10",
            f"(grid + grid + grid + {ROWS}) % 10",
        ]
    )
]

_JOBS = {
    "competing hypotheses": "hypothesize",
    "coverage: NUMBER": "transfer",
    "Verdict: rethink": "criticize",
    "two to four steps": "decompose",
    "Verify that": "verify",
    "A solver has answered": "accept",
}
USUAL = {
    "hypothesize": HYPOTHESES,
    "transfer": "coverage: 1\napplication: 1\nconsistency: 1",
    "criticize": "Mind the rows.\nVerdict: repair",
    "decompose": "1. Triple. 2. Add the row.",
    "verify": "Verdict: accept",
    "accept": "Verdict: accept",
}


def rule(grid):
    return (3 * grid + np.arange(len(grid))[:, None]) % 10


def mirrored(grid):
    """One native step beyond the rule."""
    return np.fliplr(rule(grid))


PUZZLE = make_puzzle(rule)


def question(call):
    return call.prompt.partition("# Your job")[2]


def job(call):
    return next((name for words, name in _JOBS.items() if words in question(call)), "code")


def ladder(call):
    """Gives the rung above the highest that it is shown, so only feedback reaches the top."""
    shown = map(int, re.findall(r"# rung (\d)", question(call)))
    return USUAL.get(job(call)) or fenced(RUNGS[min(max(shown, default=-1) + 1, 2)])


def by_job(**answers):
    """For each job, answers to give in turn and then the last for ever. Others get the usual."""

    def script(call):
        waiting = answers.get(job(call)) or [USUAL[job(call)]]
        return waiting.pop(0) if len(waiting) > 1 else waiting[0]

    return script


def solve(server, puzzle=PUZZLE, provider="ollama", journal=None, start=(), **options):
    """The result, and the run's models."""
    settings = load_settings(**server.options(provider) | {"search": {"effort": 0.1}} | options)
    models = RunModels(settings, [puzzle])
    try:
        start = dict(enumerate(start))
        return solve_task(puzzle, settings, models=models, journal=journal, start=start), models
    finally:
        models.close()
