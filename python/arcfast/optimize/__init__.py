"""Particle swarms and evolution over any candidates."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arcfast.optimize.evolution import Evolution, evolve
from arcfast.optimize.optimizer import Member
from arcfast.optimize.problem import Case, Evaluation, Lesson, Problem, Request
from arcfast.optimize.settings import EvolveSettings, SwarmSettings

if TYPE_CHECKING:
    from arcfast.optimize.archive import Archive
    from arcfast.optimize.particles import Swarm, swarm
    from arcfast.optimize.pso import pso_step

__all__ = [
    "Archive",
    "Case",
    "Evaluation",
    "Evolution",
    "EvolveSettings",
    "Lesson",
    "Member",
    "Problem",
    "Request",
    "Swarm",
    "SwarmSettings",
    "evolve",
    "pso_step",
    "swarm",
]

# These bring in Numba or FAISS.
_LAZY = {"Archive": "archive", "Swarm": "particles", "swarm": "particles", "pso_step": "pso"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    return value
