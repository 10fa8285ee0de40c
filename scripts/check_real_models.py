"""Checks the model layer against real Ollama and llama.cpp servers, with a small model.

    .venv/bin/python -m scripts.check_real_models SmolLM3-3B.gguf [swarm] [window] [tools] ...

It starts its own servers, from `ollama` and `llama-server` on the PATH, and takes some minutes on
two cores. It checks the protocols: the replies are too short, and the model too weak, to score.
"""

import argparse
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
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
from arcfast.solver import load_settings, solve_task
from arcfast.solver.llm import RunModels

from tests.support.real_servers import CHAT_TEMPLATE, llama_server, ollama_server

CALLER = Caller("check", lambda: math.inf)
TASK = "arc1/train:6150a2bd"  # the smallest of the study split
SMALL_WINDOW = 256
CALCULATOR = Tool(
    "python",
    "Runs Python code, and returns what it prints.",
    {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]},
)


@contextmanager
def on_ollama(options: argparse.Namespace) -> Iterator[dict[str, str]]:
    with ollama_server() as address, ollama.Client(address) as client:
        client.create(
            "checked",
            files={"model.gguf": client.create_blob(options.gguf)},
            template=CHAT_TEMPLATE,
            parameters={"num_thread": options.threads, "stop": ["<|im_end|>"]},
        )
        yield {"model": "ollama:checked", "base_url": address}


@contextmanager
def on_llama(options: argparse.Namespace, window: int) -> Iterator[dict[str, str]]:
    with llama_server(options.gguf, window, options.threads) as address:
        yield {"model": "openai:checked", "base_url": address}


def swarm(options: argparse.Namespace) -> bool:
    """A round of six particles: their calls queue, and none may be timed out and sent again."""
    [task] = arcfast.load_tasks(TASK)
    with on_ollama(options) as where:
        settings = load_settings(
            **where,
            strategy="swarm",
            swarm={"iterations": 1, "candidates": 1},
            calls={"max_tokens": 64, "effort": "none", "timeout": options.timeout},
            prompts={"cut_offs": 99},
        )
        with closing(RunModels(settings, [task.puzzle])) as models:
            result = solve_task(task.puzzle, settings, models=models)
    sent = models.meter.totals.calls
    print(f"  {result.calls} calls in {sent} requests; it ended with {result.stop_reason}")
    return sent == result.calls > settings.swarm.particles


def window(options: argparse.Namespace) -> bool:
    """Two calls whose default limit is far beyond the window, then a prompt that is beyond it."""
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
    with on_ollama(options) as where:
        return converse(ModelSettings(**where, max_tokens=200, effort="none"))


def llama_tools(options: argparse.Namespace) -> bool:
    with on_llama(options, 2048) as where:
        return converse(ModelSettings(**where, max_tokens=60, effort="none"))


def converse(settings: ModelSettings) -> bool:
    """The model calls a tool and repeats the result, which is made up: no code is run."""
    question = "Call the python tool with print(secret), then tell me the number."
    prompt = Prompt("", question, temperature=0, tools=(CALCULATOR,))
    with closing(Model(settings, SpendMeter(), 1024)) as model:
        for _ in range(3):
            print(" ", reply := model.ask(prompt, CALLER))
            if prompt.turns and "7311" in reply.text:
                return True
            results = tuple(ToolResult(call, "7311") for call in reply.calls)
            prompt = prompt.then(reply, Message("" if results else question, results=results))
    return False


def repl(options: argparse.Namespace) -> bool:
    with on_ollama(options) as where:
        return solve_in_interpreter(where, turns=6, max_tokens=1000)


def llama_repl(options: argparse.Namespace) -> bool:
    with on_llama(options, 8192) as where:
        return solve_in_interpreter(where, turns=3, max_tokens=1000)


def solve_in_interpreter(where: dict[str, str], turns: int, max_tokens: int) -> bool:
    """Prints a conversation through the command. A cell must run, and every turn be taken."""
    with tempfile.TemporaryDirectory() as folder:
        config, out = Path(folder, "settings.toml"), Path(folder, "run")
        config.write_text(
            f'model = "{where["model"]}"\nbase_url = "{where["base_url"]}"\n'
            f'calls = {{ max_tokens = {max_tokens}, effort = "none", retries = 0 }}\n'
            f"repl = {{ conversations = 1, agreement = 1, turns = {turns} }}\n"
        )
        command = ["solve", TASK, "--strategy", "repl", "--config", config, "--out", out]
        subprocess.run([sys.executable, "-m", "arcfast", *command], check=False)
        with RunView(out) as run:
            [conversation] = run.conversations(TASK.partition(":")[2]).values()
    for number, turn in enumerate(conversation):
        print(f"  turn {number}:", turn if number else turn._replace(said="the task"))
    told = [cell.output for turn in conversation[:-1] for cell in turn.cells]
    ran = any(not output.startswith("Not run") for output in told)
    return ran and not any(turn.finish == "too_long" for turn in conversation)


CHECKS = {check.__name__: check for check in (swarm, window, tools, llama_tools, repl, llama_repl)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gguf", type=Path)
    parser.add_argument("checks", nargs="*", help=f"of {', '.join(CHECKS)}; by default, all")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--timeout", type=float, default=100, help="for the swarm's calls")
    options = parser.parse_args()
    failed = False
    for name in options.checks or CHECKS:
        started, passed = time.monotonic(), CHECKS[name](options)
        print(f"{'ok' if passed else 'FAILED'}: {name}, {time.monotonic() - started:.0f} s")
        failed |= not passed
    raise SystemExit(failed)
