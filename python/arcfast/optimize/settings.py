"""Parameters of the two loops. The defaults are the published ones."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    """Settings that cannot change and refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SwarmSettings(Frozen):
    particles: int = Field(default=6, ge=1, description="How many particles there are.")
    iterations: int = Field(
        default=10, ge=0, description="The most moves that each particle makes."
    )
    candidates: int = Field(
        default=5, ge=1, description="How many candidates a particle asks for at each move."
    )
    w: float = Field(
        default=0.5, ge=0, description="Inertia: how much of its velocity a particle keeps."
    )
    c1: float = Field(default=1.5, ge=0, description="The pull towards the particle's own best.")
    c2: float = Field(default=1.5, ge=0, description="The pull towards the swarm's best.")
    move: Literal["nearest", "own", "fittest"] = Field(
        default="nearest",
        description="How a particle chooses the candidate that it moves to.",
    )
    patience: int = Field(
        default=3,
        ge=1,
        description="After this many iterations with no new best, the worst particle is replaced.",
    )
    particle_patience: int = Field(
        default=3,
        ge=1,
        description="After this many moves with no new best of its own, a particle restarts.",
    )


class EvolveSettings(Frozen):
    iterations: int = Field(default=16, ge=0, description="The most generations.")
    parents: int = Field(
        default=4, ge=1, description="How many parents are drawn in each generation."
    )
    children: int = Field(
        default=1, ge=1, description="How many children each mutation or crossover asks for."
    )
    sharpness: float = Field(
        default=10,
        ge=0,
        description="The slope of the sigmoid that turns scores into the parents' weights.",
    )
    percentile: float = Field(
        default=75,
        ge=0,
        le=100,
        description="The percentile of the scores at which the sigmoid has its midpoint.",
    )
    midpoint: float | None = Field(
        default=None, description="A fixed score to use as the midpoint instead."
    )
    novelty: float = Field(
        default=1,
        ge=0,
        description="How much each child lowers its parent's chance of being drawn again.",
    )
    radical: float = Field(
        default=0.5, ge=0, le=1, description="The share of mutations that are radical."
    )
    crossover: float = Field(
        default=0.25, ge=0, le=1, description="The chance that a mutation is joined by a crossover."
    )
    crossover_parents: int = Field(default=3, ge=2, description="How many parents a crossover has.")
    crossover_novelty: float = Field(
        default=1, ge=0, description="As `novelty`, for drawing those parents."
    )
    cases: int = Field(
        default=1, ge=1, description="The most cases that are given with a mutation."
    )
    verify: bool = Field(
        default=False, description="Whether to reject a child that does not differ from its parent."
    )
    solutions: int = Field(
        default=1, ge=1, description="Evolution stops when it has this many solutions."
    )
    log: Literal["none", "ancestors", "neighbours"] = Field(
        default="none",
        description="Whose earlier changes a mutation is shown, with what they gained.",
    )
    log_distance: int = Field(
        default=2,
        ge=0,
        description="How many links between parent and child `neighbours` reaches across.",
    )
