"""An ARC-AGI solver and a library of fast ARC kernels.

Names load on first use, so that importing the kernels does not pay for the solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0.dev0"

_SUBMODULES = ("dsl", "kernels", "optimize", "programs")
# The module that defines each other public name.
_HOMES = {
    "ArcfastError": "errors",
    "InputError": "errors",
    "Result": "solver",
    "RunView": "runs.view",
    "Sandbox": "sandbox",
    "Task": "tasks",
    "augment": "augmentation",
    "evaluate": "runs.evaluation",
    "load_tasks": "tasks",
    "solve": "runs.api",
}
__all__ = [*_SUBMODULES, *_HOMES]

if TYPE_CHECKING:
    from arcfast import dsl as dsl
    from arcfast import kernels as kernels
    from arcfast import optimize as optimize
    from arcfast import programs as programs
    from arcfast.augmentation import augment as augment
    from arcfast.errors import ArcfastError as ArcfastError
    from arcfast.errors import InputError as InputError
    from arcfast.runs.api import solve as solve
    from arcfast.runs.evaluation import evaluate as evaluate
    from arcfast.runs.view import RunView as RunView
    from arcfast.sandbox import Sandbox as Sandbox
    from arcfast.solver import Result as Result
    from arcfast.tasks import Task as Task
    from arcfast.tasks import load_tasks as load_tasks
else:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f"arcfast.{name}")
        if name in _HOMES:
            return getattr(import_module(f"arcfast.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'arcfast' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
