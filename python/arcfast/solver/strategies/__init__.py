"""Strategies decide what to propose next. Each is a module here with a function `run`."""

from collections.abc import Callable, Sequence
from importlib import import_module

from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.result import StopReason
from arcfast.solver.settings import StrategyName

# Takes candidates to start from, perhaps none. Returns FIT or EXHAUSTED; limits raise Stop.
Strategy = Callable[[Context, Sequence[Candidate]], StopReason]


def load_strategy(name: StrategyName) -> Strategy:
    """Imports on demand, so that native search never waits for Numba or FAISS."""
    strategy: Strategy = import_module(f"{__name__}.{name}").run
    return strategy
