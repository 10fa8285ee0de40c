"""Runs untrusted `transform(grid)` programs in confined worker processes."""

from arcfast._core import confinement_obstacle as obstacle
from arcfast.sandbox.allowed import IMPORTABLE
from arcfast.sandbox.box import Sandbox
from arcfast.sandbox.process import SandboxError
from arcfast.sandbox.records import Outcome

__all__ = ["IMPORTABLE", "Outcome", "Sandbox", "SandboxError", "obstacle"]
