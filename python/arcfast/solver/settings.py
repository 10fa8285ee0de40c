"""Everything that can be set about solving a task."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PrivateAttr, ValidationError, model_validator

from arcfast.errors import InputError
from arcfast.models.settings import (
    CALL_LIMITS,
    Address,
    CallSettings,
    ModelName,
    ModelSettings,
    Price,
)
from arcfast.optimize.settings import EvolveSettings, Frozen, SwarmSettings
from arcfast.solver.model_settings import Agents, Auto, Prompts, Repl, Sweep

Member = Literal["search", "repl", "swarm", "evolve", "agents", "single", "sample"]
StrategyName = Literal["auto", "ensemble", Member]
Proposing = Literal["prompt", "repl"]
_PROPOSING = "How a model proposes: `prompt`, as published, or `repl`, working in an interpreter."


class FitnessSettings(Frozen):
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


class Search(Frozen):
    effort: float = Field(
        default=0.8,
        gt=0,
        le=1e6,
        description="Work for each task unless `--time` is given; 1 is about a CPU second.",
    )
    without: tuple[Component, ...] = Field(
        default=(), description="Components to switch off, to measure what they add."
    )


class Swarm(SwarmSettings):
    hypotheses: int = Field(default=3, ge=0, description="Rules in words that seed the particles.")
    finish: float = Field(
        default=0.015,
        ge=0,
        le=1e6,
        description="Without a model, the effort of the search that finishes the fittest of each "
        "particle's new candidates; 0 for none.",
    )
    proposer: Proposing = Field(default="prompt", description=_PROPOSING)


class Evolve(EvolveSettings):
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
    proposer: Proposing = Field(default="prompt", description=_PROPOSING)


class Single(Frozen):
    rounds: int = Field(default=16, ge=0, description="Repairs after the first program.")
    radical: float = Field(default=0, ge=0, le=1, description="Share of repairs that are radical.")


class Sample(Frozen):
    count: int = Field(default=32, ge=1, description="Independent programs (N).")
    batch: int = Field(default=4, ge=1, description="How many are asked for at once.")


class Ensemble(Frozen):
    members: tuple[Member, ...] = Field(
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


class Native(Frozen):
    evaluations: int = Field(
        default=36_000, ge=1, description="Programs tried on a task, unless `--time` is given."
    )
    brood: int = Field(default=120, ge=1, description="Programs tried for each one that is kept.")


class Execution(Frozen):
    timeout: float = Field(default=10, gt=0, description="Seconds that generated Python may run.")


class Settings(Frozen):
    strategy: StrategyName = Field(default="auto", description="How to search.")
    seed: int = Field(default=0, ge=0, description="Seed of every random choice.")
    model: ModelName | None = Field(
        default=None, description="`PROVIDER:NAME`; without it, proposals are native."
    )
    base_url: Address | None = Field(default=None, description="The model server's address.")
    embedder: str = Field(
        default="behaviour",
        pattern=r"^(behaviour|ollama:.+)$",
        description="`behaviour` or `ollama:NAME`.",
    )
    dimensions: int | None = Field(
        default=None, ge=1, description="Vector size; by default 768, or the embedding model's own."
    )
    time: float | None = Field(default=None, gt=0, description="Seconds for each task.")
    max_calls: int | None = Field(default=None, ge=0, description="Model calls for each task.")
    max_cost: float | None = Field(
        default=None, ge=0, description="Dollars for the whole run; 5 by default, if hosted."
    )
    price: Price | None = Field(
        default=None, description="The model's dollars for a million tokens in, and out."
    )

    calls: CallSettings = CallSettings()
    reasoner: ModelSettings | None = Field(
        default=None, description="Another model for hypotheses, criticism and verification."
    )
    judge: ModelSettings | None = Field(
        default=None, description="Another model, usually cheaper, for rating transfer."
    )
    stronger: ModelSettings | None = Field(
        default=None, description="A model that `auto` gives the tasks that the first leaves open."
    )

    fitness: FitnessSettings = FitnessSettings()
    search: Search = Search()
    swarm: Swarm = Swarm()
    evolve: Evolve = Evolve()
    single: Single = Single()
    sample: Sample = Sample()
    ensemble: Ensemble = Ensemble()
    agents: Agents = Agents()
    auto: Auto = Auto()
    repl: Repl = Repl()
    sweep: Sweep = Sweep()
    prompts: Prompts = Prompts()
    native: Native = Native()
    sandbox: Execution = Execution()

    _starts: str | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _has_a_model_where_needed(self) -> Self:
        for name in ("agents", "repl"):
            if name in self.strategies and self.model is None:
                raise ValueError(f"the {name} strategy needs --model")
        return self

    @property
    def strategies(self) -> tuple[StrategyName, ...]:
        """The one that is named, or an ensemble's members."""
        return self.ensemble.members if self.strategy == "ensemble" else (self.strategy,)

    @property
    def may_converse(self) -> bool:
        """Whether a model may get an interpreter."""
        names = set(self.strategies)
        if self.strategy == "auto":
            names = {self.auto.strategy or "repl"}
        loops = {"swarm": self.swarm.proposer, "evolve": self.evolve.proposer}
        return any(loops.get(name, name) == "repl" for name in names)

    @property
    def needs_models(self) -> bool:
        """Whether a language model or an embedding model is named."""
        return self.model is not None or self.embedder != "behaviour"

    def without_limits(self) -> dict[str, Any]:
        """What shapes a search, as JSON values. Limits only stop one, so a run may change them."""
        starts = {"start": self._starts} if self._starts else {}
        return self.model_dump(mode="json", exclude=LIMITS) | starts

    def with_starts(self, digest: str | None) -> Self:
        """Start programs shape a search too, so their digest is a part of a run's identity."""
        copy = self.model_copy()
        copy._starts = digest
        return copy


LIMITS: dict[str, Any] = {
    **dict.fromkeys(("time", "max_calls", "max_cost", "price"), True),
    **dict.fromkeys(("calls", "reasoner", "judge", "stronger"), CALL_LIMITS | {"price"}),
    "native": {"evaluations"},
    "prompts": {"cut_offs"},
    "repl": {"context"},
    "search": {"effort"},
}

# Native proposals are so cheap that the evaluation budget, not a count of rounds, ends a search.
# They are also small steps, which gain from greedier choices of parent and from bolder mutations.
_ENDLESS = 1_000_000
MODEL_FREE: dict[str, Any] = {
    "swarm": {"iterations": _ENDLESS},
    "evolve": {"iterations": _ENDLESS, "sharpness": 150, "radical": 0.8},
    "single": {"rounds": _ENDLESS, "radical": 0.7},
    "sample": {"count": _ENDLESS},
    "ensemble": {"members": ("search", "swarm", "evolve"), "runs": 3},
}


def load_settings(config: str | Path | None = None, **options: Any) -> Settings:
    """The defaults, overridden by a TOML file, overridden by the options that are not None."""
    given = _merge(
        _read(Path(config)) if config else {},
        {name: value for name, value in options.items() if value is not None},
    )
    try:
        return Settings.model_validate(given if given.get("model") else _merge(MODEL_FREE, given))
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, problem['loc']))}: " * bool(problem["loc"])
            + (
                "unknown setting" if problem["type"] == "extra_forbidden" else problem["msg"]
            ).removeprefix("Value error, ")
            for problem in error.errors()
        )
        raise InputError(f"bad settings{f' ({config})' if config else ''}: {problems}") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, as TOML must be; save it as UTF-8") from None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read settings from {path}: {error}") from None


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = base | over
    for name in base.keys() & over.keys():
        if isinstance(base[name], dict) and isinstance(over[name], dict):
            merged[name] = _merge(base[name], over[name])
    return merged
