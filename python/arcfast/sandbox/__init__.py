"""Runs untrusted Python in confined worker processes: programs, and live interpreters."""

from arcfast._core import confinement_obstacle as obstacle
from arcfast.sandbox.allowed import IMPORTABLE
from arcfast.sandbox.caller.interpreter import Cell, Interpreter, Submission
from arcfast.sandbox.caller.process import SandboxError
from arcfast.sandbox.caller.sandbox import Sandbox
from arcfast.sandbox.pictures import grid_text, png
from arcfast.sandbox.records import OUTPUT_CHARACTERS, Outcome

__all__ = [
    "IMPORTABLE",
    "OUTPUT_CHARACTERS",
    "Cell",
    "Interpreter",
    "Outcome",
    "Sandbox",
    "SandboxError",
    "Submission",
    "grid_text",
    "obstacle",
    "png",
]
