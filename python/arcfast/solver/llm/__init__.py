"""Language models as proposers, judges and agents: what they are asked, and how they are read."""

from arcfast.solver.llm.run_models import RunModels

__all__ = ["RunModels"]
