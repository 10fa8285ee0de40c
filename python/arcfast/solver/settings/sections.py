"""The sections of a settings file that matter with or without a language model."""

from typing import Literal

from pydantic import Field

from arcfast.optimize.settings import EvolveSettings, Frozen, SwarmSettings

# Each is a module of `solver/strategies/`. All but `auto` and `ensemble` can be in an ensemble.
MemberName = Literal["search", "repl", "swarm", "evolve", "agents", "single", "sample"]
StrategyName = Literal["auto", "ensemble", MemberName]
NEED_A_MODEL = ("agents", "repl")
ProposerKind = Literal["prompt", "repl"]
_PROPOSER = "Whether a model gets a single prompt for each request, or works in an interpreter."


class FitnessSection(Frozen):
    """How a program's fitness and its penalty are computed."""

    dimension: float = Field(
        default=0.2, ge=0, description="The weight of having the right height and width."
    )
    color: float = Field(
        default=0.3, ge=0, description="The weight of having the right set of colours."
    )
    pixel: float = Field(
        default=0.5, ge=0, description="The weight of the share of cells that are right."
    )
    if_penalty: float = Field(
        default=0.005, ge=0, description="The penalty for each `if` statement."
    )
    comparison_penalty: float = Field(
        default=0.002, ge=0, description="The penalty for each comparison."
    )
    literal_penalty: float = Field(
        default=0.02, ge=0, description="The penalty for each long list, tuple or dict."
    )
    long_literal: int = Field(
        default=5, ge=0, description="One with more entries than this is long."
    )
    syntax_penalty: float = Field(
        default=0.1, ge=0, description="The penalty for code that does not parse."
    )
    bit_penalty: float = Field(
        default=0.0002, ge=0, description="The penalty for each bit of a native program's length."
    )
    max_penalty: float = Field(
        default=0.15, ge=0, description="The most that a program's penalties add up to."
    )


Component = Literal[
    "canvases",
    "rules",
    "whole_grid",
    "drawings",
    "pairs",
    "patterns",
    "views",
    "chaining",
    "parts",
    "repetition",
    "edits",
]


class SearchSection(Frozen):
    """The native search."""

    effort: float = Field(
        default=0.8,
        gt=0,
        le=1e6,
        description="The search's budget for a task; 1 is about a CPU second. If the search runs "
        "alone, `--time` replaces it.",
    )
    without: tuple[Component, ...] = Field(
        default=(),
        description="A list of the search's components to switch off, to measure what they add.",
    )


class SwarmSection(SwarmSettings):
    """The `swarm` strategy."""

    hypotheses: int = Field(
        default=3,
        ge=0,
        description="How many rules in words a model is asked for, to start the particles from.",
    )
    finish: float = Field(
        default=0.015,
        ge=0,
        le=1e6,
        description="Without a model, the effort of the search that tries to finish the best of "
        "each particle's new candidates. 0 turns it off.",
    )
    proposer: ProposerKind = Field(default="prompt", description=_PROPOSER)


class EvolveSection(EvolveSettings):
    """The `evolve` strategy."""

    parents: int = Field(
        default=2, ge=1, description="How many parents are drawn in each generation."
    )
    percentile: float = Field(
        default=99,
        ge=0,
        le=100,
        description="The percentile of the scores at which the sigmoid has its midpoint.",
    )
    novelty: float = Field(
        default=0.2,
        ge=0,
        description="How much each child lowers its parent's chance of being drawn again.",
    )
    cases: int = Field(
        default=32,
        ge=1,
        description="The most examples whose wrong cells are drawn for a mutation.",
    )
    verify: bool = Field(
        default=True,
        description="Whether to reject a child that gives the same grids as its parent.",
    )
    correctness: float = Field(
        default=0.9, ge=0, description="The weight of correctness in a program's score."
    )
    transfer: float = Field(
        default=0.07, ge=0, description="The weight of the judge's transfer rating."
    )
    simplicity: float = Field(default=0.03, ge=0, description="The weight of simplicity.")
    confident: float = Field(
        default=0.95,
        ge=0,
        le=1,
        description="With a model, the transfer rating at which a fit counts as a solution.",
    )
    solutions: int = Field(
        default=2, ge=1, description="Evolution stops when it has this many solutions."
    )
    proposer: ProposerKind = Field(default="prompt", description=_PROPOSER)


class SingleSection(Frozen):
    """The `single` strategy."""

    rounds: int = Field(default=16, ge=0, description="The most mutations after the first program.")
    radical: float = Field(
        default=0, ge=0, le=1, description="The share of mutations that are radical."
    )


class SampleSection(Frozen):
    """The `sample` strategy."""

    count: int = Field(default=32, ge=1, description="The most programs to ask for.")
    batch: int = Field(default=4, ge=1, description="How many are asked for at once.")


class EnsembleSection(Frozen):
    """The `ensemble` strategy."""

    members: tuple[MemberName, ...] = Field(
        default=("agents",),
        min_length=1,
        description="A list of the strategies that take turns to run.",
    )
    runs: int = Field(default=5, ge=1, description="The most runs in all.")
    fits: int = Field(
        default=3, ge=1, description="It stops once the runs have given this many different fits."
    )
    evaluations: int = Field(
        default=12_000, ge=1, description="Without a model, how many programs each run may breed."
    )
    rejections: int = Field(
        default=2, ge=0, description="How many times the judge may reject the vote."
    )
    near_fitness: float = Field(
        default=0.85, description="The fitness, before its penalty, from which a miss gets a vote."
    )
    near_weight: float = Field(
        default=0.5, ge=0, description="The weight of that vote, where a fit's is 1."
    )


class NativeSection(Frozen):
    """The native proposer, which breeds programs when there is no model."""

    evaluations: int = Field(
        default=36_000,
        ge=1,
        description="How many programs may be tried on a task. `--time` replaces this limit.",
    )
    brood: int = Field(
        default=120, ge=1, description="How many programs are tried for each one that is kept."
    )


class SandboxSection(Frozen):
    """The sandbox, in which Python programs run."""

    timeout: float = Field(default=10, gt=0, description="How many seconds a program may run.")
