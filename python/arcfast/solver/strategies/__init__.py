"""Strategies decide what to propose next. Each is a module here with a function `run`.

`run` takes candidates to start from, perhaps none, and `sample.py` is the shortest example. It must
stop once its proposer is `spent`. It needs a limit on its own rounds too, since a run with a local
model may have no other. Its random choices come from `context.random`, so that it can be replayed.
"""

from collections.abc import Callable, Sequence
from importlib import import_module

from arcfast.solver.candidate import Candidate
from arcfast.solver.context import Context
from arcfast.solver.native.proposer import NativeProposer
from arcfast.solver.ranking import Conclusion
from arcfast.solver.roles import Proposer, Roles
from arcfast.solver.settings import ProposerKind, StrategyName

Strategy = Callable[[Context, Roles, Sequence[Candidate]], Conclusion]


def load_strategy(name: StrategyName) -> Strategy:
    """Imports on demand, so that native search never waits for Numba or FAISS."""
    strategy: Strategy = import_module(f"{__name__}.{name}").run
    return strategy


def proposer_for(context: Context, roles: Roles, how: ProposerKind = "prompt") -> Proposer:
    """The one that was handed down, or else the model's, or else the native one."""
    if roles.proposer:
        return roles.proposer
    if roles.models and context.settings.model:
        return roles.models.proposer(context, how)
    return NativeProposer(context)
