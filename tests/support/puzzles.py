"""Small made-up puzzles, and in-memory surroundings for solving them."""

import numpy as np
from arcfast.solver import Draft, load_settings, solve_task
from arcfast.solver.budget import Budget
from arcfast.solver.context import Context
from arcfast.tasks import Example, Puzzle


def make_puzzle(rule, seed=0, shapes=((3, 4), (5, 3), (4, 4), (4, 5), (2, 6))):
    """Three examples of a rule on random grids, and two test inputs."""
    random = np.random.default_rng(seed)
    grids = [random.integers(0, 6, shape, dtype=np.uint8) for shape in shapes]
    examples = (Example(grid, np.array(rule(grid), np.uint8)) for grid in grids[:3])
    return Puzzle("made-up", tuple(examples), tuple(grids[3:]))


def answers_first(result, puzzle, rule):
    pairs = zip(result.attempts, puzzle.test_inputs, strict=True)
    return all(np.array_equal(first, rule(grid)) for (first, _), grid in pairs)


def source(expression):
    return f"def transform(grid):\n    return {expression}\n"


def context_for(puzzle, journal=None, **options):
    settings = load_settings(**options)
    return Context(puzzle, settings, Budget(settings), journal)


class MemoryJournal(dict):
    def __init__(self):
        self.kept = {}

    read = dict.get
    write = dict.__setitem__

    def keep(self, candidates):
        self.kept.update((candidate.id, candidate) for candidate in candidates)


class Scripted:
    """Models that answer each request with the next expression, then with nothing."""

    def __init__(self, *expressions, ratings=(), verdicts=()):
        self.expressions, self.ratings = list(expressions), list(ratings)
        self.verdicts = list(verdicts)
        self.requests, self.judged, self.embedded = [], [], []

    def solve(self, puzzle, journal=None, start=(), **options):
        settings = load_settings(model="ollama:scripted", **options)
        return solve_task(
            puzzle, settings, models=self, journal=journal, start=dict(enumerate(start))
        )

    def proposer(self, context, how):
        self.context = context
        return self

    def judge(self, context):
        return self

    def hypothesize(self, count):
        return []

    @property
    def spent(self):
        return self.context.budget.stopped is not None

    def propose(self, requests, hypotheses=()):
        budget, drafts = self.context.budget, []
        self.context.next_step()
        for request in requests:
            granted = budget.grant_calls(1)
            budget.calls += granted
            self.requests += [request] * granted
            drafts.append(self.reply(request) if granted else [])
        return self.context.evaluate_groups(drafts)

    def reply(self, request):
        expression = self.expressions.pop(0) if self.expressions else None
        parents = tuple(parent.id for parent in request.parents)
        return [Draft(source(expression), request.aim, parents, "a rule")] if expression else []

    def transfer(self, candidates):
        self.judged += candidates
        return [self.ratings.pop(0) if self.ratings else 1.0 for _ in candidates]

    def accepts(self, grids):
        return self.verdicts.pop(0) if self.verdicts else True

    def embed(self, context, texts):
        self.embedded += texts
        return np.array([np.bincount(list(text.encode()), minlength=128) for text in texts], "f4")
