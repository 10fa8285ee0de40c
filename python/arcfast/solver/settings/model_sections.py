"""The settings that matter only with a language model."""

from typing import Literal

from pydantic import Field

from arcfast.optimize.settings import Frozen


class PromptsSection(Frozen):
    """Single prompts to a model, and how their replies are read."""

    temperature: float = Field(
        default=0.7, ge=0, description="The temperature for programs, except in `agents`."
    )
    hypothesis_temperature: float = Field(
        default=0.6, ge=0, description="The temperature for hypotheses."
    )
    judge_temperature: float = Field(
        default=0.1, ge=0, description="The temperature for the judge and the Verifier."
    )
    shortest_hypothesis: int = Field(
        default=80,
        ge=0,
        description="A hypothesis of fewer characters is dropped, unless all are that short.",
    )
    difference_baseline: float = Field(
        default=0,
        ge=0,
        description="An example's changed cells are drawn only if at least this share of its "
        "cells, and at least a tenth, keep their colour.",
    )
    operations: bool = Field(
        default=False,
        description="Whether every prompt lists the 23 classic operations, as the published "
        "swarm's do.",
    )
    retries: int = Field(
        default=1,
        ge=0,
        description="How many times an unusable mutation, crossover or rating is asked for again.",
    )
    cut_offs: int = Field(
        default=5,
        ge=1,
        description="After this many replies in a row are cut off, the task stops with advice.",
    )


class AgentsSection(Frozen):
    """The `agents` strategy."""

    cycles: int = Field(
        default=9,
        ge=1,
        description="The most calls of the Hypothesizer, the Coder and the Critic together.",
    )
    ensemble_cycles: int = Field(
        default=16, ge=1, description="The same, for each run inside an ensemble."
    )
    hypotheses: int = Field(
        default=3, ge=1, description="How many rules the Hypothesizer is asked for at once."
    )
    patience: int = Field(
        default=2,
        ge=1,
        description="After this many programs in a row with no more examples right, the "
        "Decomposer is called.",
    )
    rejections: int = Field(
        default=2, ge=0, description="How many fits the Verifier may send back."
    )
    failures: int = Field(
        default=3, ge=1, description="How many of a rule's earlier programs the Coder sees."
    )
    coder_temperature: float = Field(
        default=0.1, ge=0, description="The Coder's temperature for a rule's first program."
    )
    coder_warming: float = Field(
        default=0.3, ge=0, description="How much that rises with each further program."
    )
    coder_hottest: float = Field(default=0.9, ge=0, description="The most that it rises to.")
    critic_temperature: float = Field(default=0.2, ge=0, description="The Critic's temperature.")
    decomposer_temperature: float = Field(
        default=0.3, ge=0, description="The Decomposer's temperature."
    )


class AutoSection(Frozen):
    """What the `auto` strategy does with a model, once the search is not sure."""

    strategy: Literal["repl", "evolve", "swarm", "single", "sample"] | None = Field(
        default=None,
        description="The strategy that the model runs. By default it is `repl` if the model calls "
        "tools, and otherwise `evolve`.",
    )
    near_misses: int = Field(
        default=3,
        ge=0,
        description="How many of the best misses it starts from, unless it is `repl`.",
    )
    agreement: int = Field(
        default=2,
        ge=1,
        description="Unless it is `repl`, it stops once this many independent fits agree.",
    )
    repair: float = Field(
        default=0.5,
        ge=0,
        description="The effort spent on finishing each of a model's misses, as a share of "
        "`search.effort`.",
    )
    searches: int = Field(
        default=4,
        ge=1,
        description="The most times that each model starts it, unless it is `repl`. Each time "
        "ends at its first fit.",
    )


class ReplSection(Frozen):
    """Conversations in which a model has an interpreter."""

    conversations: int = Field(default=5, ge=1, description="The most conversations for a task.")
    agreement: int = Field(
        default=2,
        ge=1,
        description="A task starts with this many conversations, and ends once this many agree.",
    )
    turns: int = Field(default=40, ge=1, description="The most replies in one conversation.")
    audit: bool = Field(
        default=True,
        description="Whether the model is asked to check its answer before a conversation ends.",
    )
    repairs: int = Field(
        default=3,
        ge=0,
        description="How many times a wrong program in the text of a reply is sent back.",
    )
    context: int = Field(
        default=96_000,
        ge=1000,
        description="The prompt's length in tokens at which the model summarises its work. A "
        "small context window lowers it.",
    )
    timeout: float = Field(default=90, gt=0, description="How many seconds a cell of code may run.")
    effort: float = Field(
        default=2,
        gt=0,
        le=1e6,
        description="The effort of each call of `search` in the interpreter.",
    )
    temperature: float = Field(default=0.8, ge=0, description="The temperature for every turn.")


class SweepSection(Frozen):
    """Sweeps, which try other constants in a Python program that does not fit."""

    near_fitness: float = Field(
        default=0.6, description="The fitness, before its penalty, from which a program is swept."
    )
    variants: int = Field(
        default=5000, ge=0, description="The most variants of one program. 0 turns sweeps off."
    )
    seconds: float = Field(default=30, gt=0, description="The most seconds for one program.")
