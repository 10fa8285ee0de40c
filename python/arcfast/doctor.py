"""Checks what this machine can run, and that the models in the settings answer."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from arcfast import Sandbox, kernels
from arcfast.errors import ArcfastError
from arcfast.models import Embedder, Model, ModelSettings, SpendMeter, Usage
from arcfast.solver.llm.run_models import NO_TASK, embedder_of, models_by_role
from arcfast.solver.settings import Settings

# Gigabytes of memory, and a model whose 4-bit weights leave room in them for a long window.
_RECOMMENDED = (
    (90, "gpt-oss:120b"),
    (30, "qwen3:30b"),
    (22, "gpt-oss:20b"),
    (15, "qwen3:8b"),
    (7, "qwen3:4b"),
    (0, "qwen3:1.7b"),
)
_PRICED_TOKENS = 1000  # few enough to stay in the first of a model's price tiers


class Finding(NamedTuple):
    subject: str
    ok: bool
    detail: str


def examine(settings: Settings) -> Iterator[Finding]:
    """Touches the network only for the models that the settings name, and spends nothing."""
    checks: dict[str, Callable[[], str]] = {"vectors": _vectors, "sandbox": _sandbox}
    for role, chosen in models_by_role(settings).items():
        checks[role] = partial(_model, chosen)
    if embedding := embedder_of(settings):
        checks["embedder"] = partial(_embedder, embedding)
    checks["memory"] = _memory
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except ArcfastError as error:
            yield Finding(subject, False, str(error))


def recommend(gigabytes: float) -> str:
    return next(name for needed, name in _RECOMMENDED if gigabytes >= needed)


def _vectors() -> str:
    names = {16: "baseline", 32: "AVX2", 64: "AVX-512"}
    return f"{kernels.VECTOR_BYTES} bytes ({names[kernels.VECTOR_BYTES]})"


def _sandbox() -> str:
    with Sandbox(workers=1) as sandbox:
        [[outcome]] = sandbox.run(["def transform(grid):\n    return grid"], [[[1]]])
    if outcome.error:
        raise ArcfastError(f"a trivial program failed: {outcome.error}")
    return "generated programs run confined"


def _model(settings: ModelSettings) -> str:
    with closing(Model(_with_one_retry(settings), SpendMeter())) as model:
        provider = model.connect(NO_TASK)
        flex = settings.tier == "flex"
        counts = (Usage(_PRICED_TOKENS, 0, flex=flex), Usage(0, _PRICED_TOKENS, flex=flex))
        prices = [1e6 / _PRICED_TOKENS * model.cost(usage) for usage in counts]
    if provider.warning:
        raise ArcfastError(provider.warning)
    longest, window, tools, pictures = provider.abilities
    facts = [
        f"{settings.model} at {settings.host}",
        f"replies up to {longest:,} tokens",
        # Ollama's window is sized from a run's tasks.
        f"a window of {window:,}" if window and settings.provider != "ollama" else "",
        f"{'tools' if tools else 'no tools'} and {'pictures' if pictures else 'no pictures'}",
        "${:g} in and ${:g} out for a million tokens".format(*prices) if any(prices) else "free",
    ]
    return "; ".join(filter(None, facts))


def _embedder(settings: ModelSettings) -> str:
    with closing(Embedder(_with_one_retry(settings), SpendMeter())) as embedder:
        [vector] = embedder.embed(["grid"], NO_TASK)
    return f"{settings.model} at {settings.host}; {len(vector)} dimensions"


def _with_one_retry(settings: ModelSettings) -> ModelSettings:
    return settings.model_copy(update={"retries": min(settings.retries, 1)})


def _memory() -> str:
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    name = recommend(gigabytes)
    return (
        f"{gigabytes:.0f} GB; for a local model, `ollama pull {name}` and --model ollama:{name}; "
        "for --embedder, `ollama pull nomic-embed-text`"
    )
