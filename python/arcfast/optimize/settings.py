"""Parameters of the two loops. The defaults are the published ones."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    """Settings that cannot change and refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SwarmSettings(Frozen):
    particles: int = Field(default=6, ge=1, description="Size of the swarm.")
    iterations: int = Field(default=10, ge=0, description="Moves that each particle makes (T).")
    candidates: int = Field(
        default=5, ge=1, description="Candidates for each particle and move (K)."
    )
    w: float = Field(default=0.5, ge=0, description="Inertia.")
    c1: float = Field(default=1.5, ge=0, description="Pull towards the particle's own best.")
    c2: float = Field(default=1.5, ge=0, description="Pull towards the swarm's best.")
    move: Literal["nearest", "own", "fittest"] = Field(
        default="nearest",
        description="Where a particle goes: to the unvisited candidate nearest its target, "
        "the nearest of its own K, or the fittest of its own K.",
    )
    patience: int = Field(
        default=3, ge=1, description="Iterations without a new swarm's best before recovery."
    )
    particle_patience: int = Field(
        default=3, ge=1, description="Iterations without a new own best before a particle restarts."
    )


class EvolveSettings(Frozen):
    iterations: int = Field(default=16, ge=0, description="Generations.")
    parents: int = Field(default=4, ge=1, description="Parents drawn for each generation.")
    children: int = Field(
        default=1, ge=1, description="Children asked of each mutation or crossover."
    )
    sharpness: float = Field(default=10, ge=0, description="Slope of the sigmoid over scores (k).")
    percentile: float = Field(
        default=75, ge=0, le=100, description="The percentile of scores at the sigmoid's midpoint."
    )
    midpoint: float | None = Field(default=None, description="A fixed midpoint, in its place.")
    novelty: float = Field(
        default=1, ge=0, description="Discount for each child that a parent has (λ)."
    )
    radical: float = Field(
        default=0.5, ge=0, le=1, description="Share of mutations that are radical."
    )
    crossover: float = Field(
        default=0.25, ge=0, le=1, description="Chance that a parent drawn also brings a crossover."
    )
    crossover_parents: int = Field(default=3, ge=2, description="Parents of a crossover.")
    crossover_novelty: float = Field(default=1, ge=0, description="λ when drawing those parents.")
    cases: int = Field(default=1, ge=1, description="Cases shown with each mutation, at most.")
    verify: bool = Field(
        default=False, description="Reject a child that does not differ from its parent."
    )
    solutions: int = Field(default=1, ge=1, description="Stop at this many solutions.")
    log: Literal["none", "ancestors", "neighbours"] = Field(
        default="none", description="Whose learning log a mutation sees."
    )
    log_distance: int = Field(
        default=2, ge=0, description="Parent-child links that `neighbours` spans."
    )
