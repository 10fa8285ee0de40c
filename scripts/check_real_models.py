"""Checks the model layer against real Ollama and llama.cpp servers, with a small model.

    .venv/bin/python -m scripts.check_real_models SmolLM3-3B.gguf [queue] [repl] [window] [tools]

It starts its own servers, from `ollama` and `llama-server` on the PATH, and takes some minutes on
two cores. It checks that requests and replies get through. The model is too weak to solve a task.
"""

import argparse
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import arcfast
import ollama
from arcfast.models import (
    Caller,
    Message,
    Model,
    ModelSettings,
    Prompt,
    SpendMeter,
    Tool,
    ToolResult,
)
from arcfast.runs.view import RunView

from tests.support.real_servers import chat_template, llama_server, ollama_server

CALLER = Caller("check", lambda: math.inf)
TASK = "arc1/train:6150a2bd"  # the smallest of the study split
QUEUED_CALLS = 6
SMALL_WINDOW = 256
FACTOR = 229  # the model cannot multiply by it, so it can know the product only from the cell
PYTHON = Tool(
    "python",
    "Runs Python code, and returns what it prints.",
    {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]},
)


@contextmanager
def on_ollama(options: argparse.Namespace, instruction: str = "") -> Iterator[dict[str, str]]:
    with ollama_server() as address, ollama.Client(address) as client:
        client.create(
            "checked",
            files={"model.gguf": client.create_blob(options.gguf)},
            template=chat_template(instruction),
            parameters={"num_thread": options.threads, "stop": ["<|im_end|>"]},
        )
        yield {"model": "ollama:checked", "base_url": address}


@contextmanager
def on_llama(options: argparse.Namespace, window: int) -> Iterator[dict[str, str]]:
    with llama_server(options.gguf, window, options.threads) as address:
        yield {"model": "openai:checked", "base_url": address}


def queue(options: argparse.Namespace) -> bool:
    """Calls wait in Ollama's queue for longer than their timeout, and none is sent again."""
    prompt = Prompt("", "Count from one to a hundred in words.", temperature=0)

    def seconds_for(calls: int, settings: ModelSettings, meter: SpendMeter) -> float:
        with closing(Model(settings, meter)) as model, ThreadPoolExecutor(calls) as threads:
            model.connect(CALLER)
            start = time.monotonic()
            list(threads.map(model.ask, [prompt] * calls, [CALLER] * calls))
            return time.monotonic() - start

    with on_ollama(options) as where:
        settings = ModelSettings(**where, max_tokens=16, effort="none", concurrency=QUEUED_CALLS)
        seconds_for(1, settings, SpendMeter())  # loads the model
        timeout, meter = 2 * seconds_for(1, settings, SpendMeter()), SpendMeter()
        seconds = seconds_for(QUEUED_CALLS, settings.model_copy(update={"timeout": timeout}), meter)
    requests = meter.totals.calls
    print(f"  {requests} requests in {seconds:.1f} s, with a timeout of {timeout:.1f} s")
    last_wait = seconds * (QUEUED_CALLS - 1) / QUEUED_CALLS
    return requests == QUEUED_CALLS and last_wait > timeout


def repl(options: argparse.Namespace) -> bool:
    """In `arcfast solve --strategy repl`, a call runs as a cell, and the model reads its output.

    Left to itself, so small a model writes long programs in its text and seldom calls the tool. So
    the server's template follows arcfast's opening with a plain request for one short call.
    """
    [task] = arcfast.load_tasks(TASK)
    product = str(int(task.test_inputs[0].sum()) * FACTOR)
    instruction = (
        "Do not solve the puzzle yet. Call the python tool with "
        f"print(test_inputs[0].sum() * {FACTOR}), then tell me the number."
    )
    with on_ollama(options, instruction) as where, tempfile.TemporaryDirectory() as folder:
        config, out = Path(folder, "settings.toml"), Path(folder, "run")
        config.write_text(
            f'model = "{where["model"]}"\nbase_url = "{where["base_url"]}"\n'
            'calls = { max_tokens = 64, effort = "none", retries = 0 }\n'
            "repl = { conversations = 1, agreement = 1, temperature = 0 }\n"
        )
        command = ["solve", TASK, "--strategy", "repl", "--max-calls", "2", "--config", config]
        subprocess.run(
            [sys.executable, "-m", "arcfast", *command, "--out", out],
            stdout=subprocess.DEVNULL,
            check=False,
        )
        with RunView(out) as run:
            [(first, second)] = run.conversations(task.id).values()
    print(f"  {first._replace(said='the task')}\n  {second}")
    ran = any(product in cell.output for cell in first.cells)
    return ran and product in second.text.replace(",", "")


def window(options: argparse.Namespace) -> bool:
    """On llama.cpp, two calls with a limit far beyond the window, then a prompt beyond it."""
    with (
        on_llama(options, SMALL_WINDOW) as where,
        closing(Model(ModelSettings(**where, effort="none"), SpendMeter())) as model,
    ):
        abilities = model.abilities(CALLER)
        questions = ["Name a colour, in one word.", "Give 2 + 2, as one digit.", "1 2 " * 999]
        filler = "1 " * 75 + "\n"  # leaves room for a few words, so that the replies are short
        replies = [model.ask(Prompt(filler, question), CALLER) for question in questions]
    print(f"  {abilities}", *replies, sep="\n  ")
    *short, long = replies
    answered = all(reply.usage and (reply.text or reply.thinking) for reply in short)
    return abilities.window == SMALL_WINDOW and answered and long.finish == "too_long"


def tools(options: argparse.Namespace) -> bool:
    """On llama.cpp, the model calls a tool and repeats the result. No code is run."""
    question, secret = "Call the python tool with print(secret), then tell me the number.", "7311"
    prompt = Prompt("", question, temperature=0, tools=(PYTHON,))
    with on_llama(options, 2048) as where:
        settings = ModelSettings(**where, max_tokens=60, effort="none", send_temperature=True)
        with closing(Model(settings, SpendMeter())) as model:
            print(" ", first := model.ask(prompt, CALLER))
            if not first.calls:
                return False
            results = tuple(ToolResult(call, secret) for call in first.calls)
            print(" ", second := model.ask(prompt.then(first, Message(results=results)), CALLER))
    return secret in second.text


CHECKS = {check.__name__: check for check in (queue, repl, window, tools)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gguf", type=Path)
    parser.add_argument("checks", nargs="*", help=f"of {', '.join(CHECKS)}; by default, all")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.checks) - CHECKS.keys():
        parser.error(f"there is no check {min(unknown)}")
    failed = False
    for name in options.checks or CHECKS:
        started, passed = time.monotonic(), CHECKS[name](options)
        print(f"{'ok' if passed else 'FAILED'}: {name}, {time.monotonic() - started:.0f} s")
        failed |= not passed
    raise SystemExit(failed)
