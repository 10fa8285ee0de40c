"""Everything that can be set about solving a task."""

from arcfast.solver.settings.loading import load_settings
from arcfast.solver.settings.schema import Settings
from arcfast.solver.settings.sections import FitnessSettings, Member, Proposing, StrategyName

__all__ = ["FitnessSettings", "Member", "Proposing", "Settings", "StrategyName", "load_settings"]
