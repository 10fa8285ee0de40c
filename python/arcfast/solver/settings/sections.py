"""The sections of a settings file that matter with or without a language model."""

from typing import Literal

from pydantic import Field

from arcfast.optimize.settings import EvolveSettings, Frozen, SwarmSettings

MemberName = Literal["search", "repl", "swarm", "evolve", "agents", "single", "sample"]
StrategyName = Literal["auto", "ensemble", MemberName]
ProposerKind = Literal["prompt", "repl"]
_PROPOSER = "How a model proposes: `prompt`, as published, or `repl`, working in an interpreter."


class FitnessSection(Frozen):
    dimension: float = Field(default=0.2, ge=0, description="Weight of the output's size.")
    color: float = Field(default=0.3, ge=0, description="Weight of its palette.")
    pixel: float = Field(default=0.5, ge=0, description="Weight of its cells.")
    if_penalty: float = Field(default=0.005, ge=0, description="Penalty for each `if` statement.")
    comparison_penalty: float = Field(
        default=0.002, ge=0, description="Penalty for each comparison."
    )
    literal_penalty: float = Field(default=0.02, ge=0, description="Penalty for each long literal.")
    long_literal: int = Field(default=5, ge=0, description="A literal with more entries is long.")
    syntax_penalty: float = Field(
        default=0.1, ge=0, description="Penalty for code that does not parse."
    )
    bit_penalty: float = Field(
        default=0.0002, ge=0, description="Penalty for each bit of a native program's description."
    )
    max_penalty: float = Field(default=0.15, ge=0, description="Cap on the whole penalty.")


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
    effort: float = Field(
        default=0.8,
        gt=0,
        le=1e6,
        description="Work for each task unless `--time` is given; 1 is about a CPU second.",
    )
    without: tuple[Component, ...] = Field(
        default=(), description="Components to switch off, to measure what they add."
    )


class SwarmSection(SwarmSettings):
    hypotheses: int = Field(default=3, ge=0, description="Rules in words that seed the particles.")
    finish: float = Field(
        default=0.015,
        ge=0,
        le=1e6,
        description="Without a model, the effort of the search that finishes the fittest of each "
        "particle's new candidates; 0 for none.",
    )
    proposer: ProposerKind = Field(default="prompt", description=_PROPOSER)


class EvolveSection(EvolveSettings):
    parents: int = Field(default=2, ge=1, description="Parents drawn for each generation.")
    percentile: float = Field(
        default=99, ge=0, le=100, description="The percentile of scores at the sigmoid's midpoint."
    )
    novelty: float = Field(
        default=0.2, ge=0, description="Discount for each child that a parent has (λ)."
    )
    cases: int = Field(
        default=32, ge=1, description="Examples whose errors a mutation sees, at most."
    )
    verify: bool = Field(
        default=True, description="Reject a child that predicts what its parent does."
    )
    correctness: float = Field(default=0.9, ge=0, description="Weight of correctness in the score.")
    transfer: float = Field(
        default=0.07, ge=0, description="Weight of the judge's transfer rating."
    )
    simplicity: float = Field(default=0.03, ge=0, description="Weight of simplicity.")
    confident: float = Field(
        default=0.95, ge=0, le=1, description="The transfer rating that makes a fit a solution."
    )
    solutions: int = Field(
        default=2, ge=1, description="Stop at this many fits that are solutions."
    )
    proposer: ProposerKind = Field(default="prompt", description=_PROPOSER)


class SingleSection(Frozen):
    rounds: int = Field(default=16, ge=0, description="Repairs after the first program.")
    radical: float = Field(default=0, ge=0, le=1, description="Share of repairs that are radical.")


class SampleSection(Frozen):
    count: int = Field(default=32, ge=1, description="Independent programs (N).")
    batch: int = Field(default=4, ge=1, description="How many are asked for at once.")


class EnsembleSection(Frozen):
    members: tuple[MemberName, ...] = Field(
        default=("agents",), min_length=1, description="The strategies that take turns."
    )
    runs: int = Field(default=5, ge=1, description="Runs in all, at most.")
    fits: int = Field(default=3, ge=1, description="Stop once this many runs have given a fit.")
    evaluations: int = Field(default=12_000, ge=1, description="Native programs that a run tries.")
    rejections: int = Field(default=2, ge=0, description="Times that a judge may reject the vote.")
    near_fitness: float = Field(
        default=0.85, description="The fitness at which a miss gets a vote."
    )
    near_weight: float = Field(
        default=0.5, ge=0, description="The weight of that vote; a fit has 1."
    )


class NativeSection(Frozen):
    evaluations: int = Field(
        default=36_000, ge=1, description="Programs tried on a task, unless `--time` is given."
    )
    brood: int = Field(default=120, ge=1, description="Programs tried for each one that is kept.")


class SandboxSection(Frozen):
    timeout: float = Field(default=10, gt=0, description="Seconds that generated Python may run.")
