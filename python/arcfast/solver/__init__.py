"""Solves one task: a strategy asks a proposer for programs, and the evaluator scores them."""

from arcfast.solver.candidate import Candidate, Draft
from arcfast.solver.result import Prediction, Result, StopReason
from arcfast.solver.runner import solve_task
from arcfast.solver.settings import Settings, load_settings

__all__ = [
    "Candidate",
    "Draft",
    "Prediction",
    "Result",
    "Settings",
    "StopReason",
    "load_settings",
    "solve_task",
]
