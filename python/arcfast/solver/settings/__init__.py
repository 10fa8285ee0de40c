"""Everything that can be set about solving a task."""

from arcfast.solver.settings.loading import load_settings
from arcfast.solver.settings.schema import Settings
from arcfast.solver.settings.sections import FitnessSection, MemberName, ProposerKind, StrategyName

__all__ = [
    "FitnessSection",
    "MemberName",
    "ProposerKind",
    "Settings",
    "StrategyName",
    "load_settings",
]
