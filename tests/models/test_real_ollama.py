"""A real Ollama server with two tiny models. They prove the protocols, and solve nothing."""

import math
import os
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import arcfast
import numpy as np
import pytest
from arcfast.models import (
    Caller,
    Embedder,
    Message,
    Model,
    ModelSettings,
    Prompt,
    Reply,
    RunStopped,
    SpendMeter,
    Tool,
    ToolCall,
    ToolResult,
)
from arcfast.solver import load_settings, solve_task
from arcfast.solver.llm import RunModels
from arcfast.solver.transcript import conversations

from tests.support.puzzles import MemoryJournal, make_puzzle
from tests.support.real_servers import chat_template, ollama_server

CALLER = Caller("task", lambda: math.inf)
MODELS = {
    "smol": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "mini": "sentence-transformers/all-MiniLM-L6-v2",
}
FILES = [
    "*config.json",
    "tokenizer.json",
    "special_tokens_map.json",
    "modules.json",
    "*.safetensors",
]
COUNT = Prompt("Count from one to a hundred ", "in words.", temperature=0)


@pytest.fixture(scope="module")
def address():
    if not shutil.which("ollama"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs `ollama` on the PATH; .ci/run shows how to install it")
    with ollama_server() as address:
        install_models(address)
        yield address


def install_models(address):
    import ollama
    from huggingface_hub import snapshot_download

    with ollama.Client(address) as client:
        for name, repository in MODELS.items():
            folder = Path(snapshot_download(repository, allow_patterns=FILES))
            files = [path for path in folder.rglob("*") if path.is_file()]
            blobs = {str(path.relative_to(folder)): client.create_blob(path) for path in files}
            client.create(name, files=blobs, parameters={"num_thread": 1})
        client.create("smol-tools", from_="smol", template=chat_template())


def ask(model, address, prompt, **more):
    settings = ModelSettings(model=model, base_url=address, price=(0, 0), max_tokens=4, **more)
    with closing(Model(settings, SpendMeter())) as connected:
        return connected.ask(prompt, CALLER)


@pytest.mark.parametrize(
    ("provider", "path"), [("ollama", ""), ("openai", "/v1"), ("anthropic", "")]
)
def test_each_protocol_keeps_to_the_limit_and_counts_tokens(address, provider, path):
    reply = ask(f"{provider}:smol", address + path, COUNT, window=4096)
    assert reply.text.strip()
    assert (reply.finish, reply.usage.output) == ("cut_off", 4)
    assert 10 < reply.usage.input < 100


@pytest.mark.parametrize(
    ("model", "path", "more"),
    [
        ("ollama:smol-tools", "", {}),
        ("openai:smol-tools", "/v1", {}),
        ("openai:smol-tools", "/v1", {"api": "responses"}),
        ("anthropic:smol-tools", "", {}),
        ("ollama:smol", "", {}),  # its template has no tools, which Ollama's own API tells
        ("openai:smol", "/v1", {}),  # and this one shows by rejecting them
    ],
)
def test_a_conversation_reaches_the_model_whole(address, model, path, more):
    """The model is too small to call a tool, so a call is put into its first reply."""
    tool = Tool(
        "python", "Runs code.", {"type": "object", "properties": {"code": {"type": "string"}}}
    )
    prompt = Prompt("Count ", "to ten.", tools=(tool,))
    given = {"base_url": address + path, "price": (0, 0), "max_tokens": 4, "window": 4096}
    with closing(Model(ModelSettings(model=model, **given, **more), SpendMeter())) as connected:
        first = connected.ask(prompt, CALLER)
        call = ToolCall("call00001", "python", {"code": "1" * 20})
        told = Message("Go on.", results=(ToolResult(call, "2" * 40),))
        second = connected.ask(prompt.then(replace(first, calls=(call,)), told), CALLER)
        assert connected.abilities(CALLER).tools == model.endswith("tools")
    assert first.usage.input > 50  # with the tool's description
    assert 60 < second.usage.input - first.usage.input < 200  # each digit is a token
    assert second.text.strip()


def test_earlier_reasoning_reaches_the_model(address):
    def tokens(thinking):
        prompt = COUNT.then(Reply("One.", thinking=thinking), Message("Go on."))
        return ask("ollama:smol-tools", address, prompt, window=4096).usage.input

    assert tokens("3" * 40) >= tokens("") + 40


def test_a_prompt_beyond_the_window_is_refused_not_cut(address):
    reply = ask("ollama:smol", address, Prompt("1 2 3 " * 1000, "Go on."), window=4096)
    assert reply.finish == "too_long"


def test_a_missing_model_gives_the_command(address):
    with pytest.raises(RunStopped, match="run `ollama pull absent`"):
        ask("ollama:absent", address, COUNT)


def test_long_texts_with_different_endings_get_different_vectors(address):
    body = "cells = rotate(cells)\n" * 120  # more tokens than the model takes
    with closing(Embedder(ModelSettings(model="ollama:mini", base_url=address), SpendMeter())) as e:
        vectors = e.embed([body + "return cells", body + "raise an error", "", "bananas"], CALLER)
    similarity = vectors @ vectors[0]
    assert vectors.shape == (4, 384)
    assert similarity[3] < 0.5 < similarity[1] < 0.99999


def test_the_swarm_runs_on_real_chat_and_embedding_models(address):
    [task] = arcfast.load_tasks("arc1/train:49d1d64f")
    settings = load_settings(
        strategy="swarm",
        model="ollama:smol",
        embedder="ollama:mini",
        base_url=address,
        swarm={"particles": 2, "iterations": 1, "candidates": 2},
        calls={"max_tokens": 24},
        prompts={"cut_offs": 99},
    )
    with closing(RunModels(settings, [task.puzzle])) as models:
        models.check()
        result = solve_task(task.puzzle, settings, models=models)
    totals = models.meter.totals
    assert result.detail.startswith("no reply held") and "too_long" not in models.unusable
    assert result.calls == totals.calls == 5  # the hypotheses, then two for each particle
    assert totals.input_tokens > 5 * 500 and totals.output_tokens > 0
    assert len(result.paths) == 2 and result.paths[0][0][1:] != result.paths[1][0][1:]


def test_the_repl_strategy_converses_with_a_real_model(address):
    """The model is too small to answer, so it is nudged until it is given up."""
    settings = load_settings(
        strategy="repl",
        model="ollama:smol-tools",
        base_url=address,
        repl={"conversations": 1, "turns": 2},
        calls={"max_tokens": 8},
    )
    puzzle, journal = make_puzzle(np.fliplr, shapes=[(1, 2)] * 4), MemoryJournal()
    with closing(RunModels(settings, [puzzle])) as models:
        result = solve_task(puzzle, settings, models=models, journal=journal)
    [(first, second)] = conversations(journal).values()
    assert "`submit(" in first.said and first.text and second.text
    assert result.calls == models.meter.totals.calls == 2
