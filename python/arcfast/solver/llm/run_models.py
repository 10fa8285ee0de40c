"""A run's models: which one plays each role, and the meter that they share."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arcfast.errors import ArcfastError
from arcfast.models import Caller, Embedder, Ledger, Model, ModelError, ModelSettings, SpendMeter
from arcfast.sandbox import obstacle
from arcfast.solver.context import Context
from arcfast.solver.llm.agents import ModelAgents
from arcfast.solver.llm.client import ModelClient, SharedState, caller_of, stop_for
from arcfast.solver.llm.judge import ModelJudge
from arcfast.solver.llm.prompts import longest_prompt
from arcfast.solver.llm.proposer import ModelProposer
from arcfast.solver.llm.questions import Asker
from arcfast.solver.llm.repl.runner import ModelReplRunner, ReplProposer
from arcfast.solver.settings import ProposerKind, Settings
from arcfast.tasks import Puzzle

Role = Literal["model", "reasoner", "judge", "stronger"]

HOSTED_CAP = 5.0  # dollars for a run, unless `max_cost` is set
# What a conversation adds to its opening before it is summarised, where we choose the window.
_TOKENS_OF_WORK = 12_000
NO_TASK = Caller("", lambda: math.inf)  # for calls outside any task


class RunModels:
    """Nothing touches the network before `check` or the first call."""

    def __init__(
        self, settings: Settings, tasks: Iterable[Puzzle], ledger: Ledger | None = None
    ) -> None:
        roles = models_by_role(settings)
        hosted = any(chosen.hosted for chosen in roles.values())
        cap = HOSTED_CAP if settings.max_cost is None and hosted else settings.max_cost
        self.meter = SpendMeter(cap, ledger)
        self._shared = SharedState(self.meter)
        self.unusable = self._shared.unusable

        tokens = max(map(longest_prompt, tasks), default=0)
        tokens += _TOKENS_OF_WORK * settings.may_converse
        models = {chosen: Model(chosen, self.meter, tokens) for chosen in roles.values()}
        self._roles = {role: models[chosen] for role, chosen in roles.items()}
        embedding = embedder_of(settings)
        self._embedder = Embedder(embedding, self.meter) if embedding else None

    def check(self) -> None:
        """Raises ArcfastError, with the remedy, if the run is bound to fail. Costs nothing."""
        if self._roles and (reason := obstacle()):
            raise ArcfastError(f"a model's programs cannot be confined here: {reason}")
        for server in self._servers():
            server.connect(NO_TASK)

    def close(self) -> None:
        for server in self._servers():
            server.close()

    def proposer(
        self, context: Context, how: ProposerKind = "prompt", *, stronger: bool = False
    ) -> ModelProposer:
        client = self._client(context, "stronger" if stronger else "model")
        coder = Asker(client)
        reasoner = coder if stronger else self._asker(context, "reasoner")
        return ReplProposer(client, reasoner) if how == "repl" else ModelProposer(coder, reasoner)

    def repl(self, context: Context, *, stronger: bool = False) -> ModelReplRunner:
        return ModelReplRunner(self._client(context, "stronger" if stronger else "model"))

    def agents(self, context: Context) -> ModelAgents:
        return ModelAgents(self._asker(context, "model"), self._asker(context, "reasoner"))

    def judge(self, context: Context) -> ModelJudge:
        return ModelJudge(self._asker(context, "judge"))

    def embed(self, context: Context, texts: Sequence[str]) -> NDArray[np.float32] | None:
        assert self._embedder, "the settings name no embedding model"
        try:
            return self._embedder.embed(texts, caller_of(context))
        except ModelError as failure:
            stop_for(context, failure)
            return None

    def _asker(self, context: Context, role: Role) -> Asker:
        return Asker(self._client(context, role))

    def _client(self, context: Context, role: Role) -> ModelClient:
        return ModelClient(context, self._roles.get(role, self._roles["model"]), self._shared)

    def _servers(self) -> list[Model | Embedder]:
        return [*dict.fromkeys(self._roles.values()), *filter(None, [self._embedder])]


def models_by_role(settings: Settings) -> dict[Role, ModelSettings]:
    """The models that the settings name. One without an address shares the main model's server."""
    if settings.model is None:
        return {}
    main = ModelSettings(
        model=settings.model,
        base_url=settings.base_url,
        price=settings.price,
        **settings.calls.model_dump(),
    )
    others: dict[Role, ModelSettings | None] = {
        "reasoner": settings.reasoner,
        "judge": settings.judge,
        "stronger": settings.stronger,
    }
    by_role: dict[Role, ModelSettings] = {"model": main}
    for role, other in others.items():
        if other:
            beside = other.base_url is None and other.provider == main.provider
            by_role[role] = (
                other.model_copy(update={"base_url": main.base_url}) if beside else other
            )
    return by_role


def embedder_of(settings: Settings) -> ModelSettings | None:
    """`base_url` is the embedder's too, unless it belongs to another provider's model."""
    if settings.embedder == "behaviour":
        return None
    beside = settings.model is None or settings.model.startswith("ollama:")
    return ModelSettings(
        model=settings.embedder,
        base_url=settings.base_url if beside else None,
        **settings.calls.model_dump(),
    )
