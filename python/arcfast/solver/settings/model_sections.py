"""The settings that matter only with a language model."""

from typing import Literal

from pydantic import Field

from arcfast.optimize.settings import Frozen


class PromptsSection(Frozen):
    temperature: float = Field(default=0.7, ge=0, description="For programs, outside `agents`.")
    hypothesis_temperature: float = Field(default=0.6, ge=0, description="For hypotheses.")
    judge_temperature: float = Field(default=0.1, ge=0, description="For the judge and Verifier.")
    shortest_hypothesis: int = Field(
        default=80, ge=0, description="Hypotheses of fewer characters are dropped, unless all are."
    )
    difference_baseline: float = Field(
        default=0,
        ge=0,
        description="Show which cells an example changes only if this share stays, and a tenth.",
    )
    operations: bool = Field(
        default=False,
        description="List the 23 classic operations in every prompt, as published (800 tokens).",
    )
    retries: int = Field(
        default=1, ge=0, description="Further requests after an unusable mutation or rating."
    )
    cut_offs: int = Field(
        default=5, ge=1, description="Stop with advice after this many cut-off replies in a row."
    )


class AgentsSection(Frozen):
    cycles: int = Field(default=9, ge=1, description="Hypothesizer, Coder and Critic calls.")
    ensemble_cycles: int = Field(default=16, ge=1, description="The same, inside an ensemble.")
    hypotheses: int = Field(default=3, ge=1, description="Rules asked of the Hypothesizer at once.")
    patience: int = Field(
        default=2, ge=1, description="Programs without more exact examples before the Decomposer."
    )
    rejections: int = Field(default=2, ge=0, description="Fits that the Verifier may send back.")
    failures: int = Field(default=3, ge=1, description="Earlier programs that the Coder sees.")
    coder_temperature: float = Field(default=0.1, ge=0, description="For a rule's first program.")
    coder_warming: float = Field(default=0.3, ge=0, description="Added for each further program.")
    coder_hottest: float = Field(default=0.9, ge=0, description="The most that it rises to.")
    critic_temperature: float = Field(default=0.2, ge=0, description="For the Critic.")
    decomposer_temperature: float = Field(default=0.3, ge=0, description="For the Decomposer.")


class AutoSection(Frozen):
    strategy: Literal["repl", "evolve", "swarm", "single", "sample"] | None = Field(
        default=None,
        description="The model's search; by default `repl` if it calls tools, or else `evolve`.",
    )
    near_misses: int = Field(default=3, ge=0, description="Programs that it starts from.")
    agreement: int = Field(
        default=2, ge=1, description="Stop once this many independent fits predict the same."
    )
    repair: float = Field(
        default=0.5,
        ge=0,
        description="The search's work on finishing a model's miss, as a share of `search.effort`.",
    )
    searches: int = Field(
        default=4, ge=1, description="Searches by each model, at most; each ends at its first fit."
    )


class ReplSection(Frozen):
    conversations: int = Field(
        default=5, ge=1, description="Independent conversations for a task, at most."
    )
    agreement: int = Field(
        default=2, ge=1, description="Start with this many, and stop once this many agree."
    )
    turns: int = Field(default=40, ge=1, description="Replies in one conversation, at most.")
    audit: bool = Field(default=True, description="End each with an audit of its answer.")
    repairs: int = Field(
        default=3, ge=0, description="Times that a wrong program in a reply's text is sent back."
    )
    context: int = Field(
        default=96_000,
        ge=1000,
        description="Tokens at which the model summarises its work; fewer in a small window.",
    )
    timeout: float = Field(default=90, gt=0, description="Seconds for one cell.")
    effort: float = Field(
        default=2, gt=0, le=1e6, description="Work for one call of `search`, as `search.effort`."
    )
    temperature: float = Field(default=0.8, ge=0, description="For every turn.")


class SweepSection(Frozen):
    near_fitness: float = Field(
        default=0.6, description="The fitness from which a program's constants are swept."
    )
    variants: int = Field(default=5000, ge=0, description="Variants of one program, at most.")
    seconds: float = Field(default=30, gt=0, description="Seconds for one program, at most.")
