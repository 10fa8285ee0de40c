"""The top level of the settings, and which of them are limits."""

from typing import Any, Self

from pydantic import Field, PrivateAttr, model_validator

from arcfast.models.settings import (
    CALL_LIMITS,
    Address,
    CallSettings,
    ModelName,
    ModelSettings,
    Price,
)
from arcfast.optimize.settings import Frozen
from arcfast.solver.settings.model_sections import (
    AgentsSection,
    AutoSection,
    PromptsSection,
    ReplSection,
    SweepSection,
)
from arcfast.solver.settings.sections import (
    NEED_A_MODEL,
    EnsembleSection,
    EvolveSection,
    FitnessSection,
    NativeSection,
    SampleSection,
    SandboxSection,
    SearchSection,
    SingleSection,
    StrategyName,
    SwarmSection,
)


class Settings(Frozen):
    strategy: StrategyName = Field(
        default="auto", description="The strategy that solves each task."
    )
    seed: int = Field(default=0, ge=0, description="The seed of every random choice.")
    model: ModelName | None = Field(
        default=None,
        description="The language model, as `PROVIDER:NAME`. Without one, programs are made "
        "natively.",
    )
    base_url: Address | None = Field(default=None, description="The address of the model's server.")
    embedder: str = Field(
        default="behaviour",
        pattern=r"^(behaviour|ollama:.+)$",
        description="What gives the swarm its positions: `behaviour`, or `ollama:NAME` for an "
        "embedding model.",
    )
    dimensions: int | None = Field(
        default=None,
        ge=1,
        description="The length of those vectors. By default it is 768, or the embedding model's "
        "own.",
    )
    time: float | None = Field(
        default=None, gt=0, description="The limit in seconds for each task."
    )
    max_calls: int | None = Field(
        default=None, ge=0, description="The limit on model calls for each task."
    )
    max_cost: float | None = Field(
        default=None,
        ge=0,
        description="The limit in dollars for the whole run. It is 5 by default if a model is "
        "hosted.",
    )
    price: Price | None = Field(
        default=None,
        description="The model's price in dollars for a million tokens, as `[input, output]`.",
    )

    calls: CallSettings = CallSettings()
    reasoner: ModelSettings | None = Field(
        default=None, description="A model to take over hypotheses, criticism and verification."
    )
    judge: ModelSettings | None = Field(
        default=None,
        description="A model, usually a cheaper one, to take over judging test outputs.",
    )
    stronger: ModelSettings | None = Field(
        default=None,
        description="A model to which `auto` gives the tasks that the main one leaves open.",
    )

    fitness: FitnessSection = FitnessSection()
    search: SearchSection = SearchSection()
    swarm: SwarmSection = SwarmSection()
    evolve: EvolveSection = EvolveSection()
    single: SingleSection = SingleSection()
    sample: SampleSection = SampleSection()
    ensemble: EnsembleSection = EnsembleSection()
    agents: AgentsSection = AgentsSection()
    auto: AutoSection = AutoSection()
    repl: ReplSection = ReplSection()
    sweep: SweepSection = SweepSection()
    prompts: PromptsSection = PromptsSection()
    native: NativeSection = NativeSection()
    sandbox: SandboxSection = SandboxSection()

    _starts: str | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _has_a_model_where_needed(self) -> Self:
        for name in NEED_A_MODEL:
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
        return self.model_dump(mode="json", exclude=_LIMITS) | starts

    def with_starts(self, digest: str | None) -> Self:
        """Start programs shape a search too, so their digest is a part of a run's identity."""
        copy = self.model_copy()
        copy._starts = digest
        return copy


# The settings that only stop a search, in the form that pydantic's `exclude` takes.
_LIMITS: dict[str, Any] = {
    **dict.fromkeys(("time", "max_calls", "max_cost", "price"), True),
    **dict.fromkeys(("calls", "reasoner", "judge", "stronger"), CALL_LIMITS | {"price"}),
    "native": {"evaluations"},
    "prompts": {"cut_offs"},
    "repl": {"context"},
    "search": {"effort"},
}
