import subprocess
import sys
from typing import get_args

import pytest
from arcfast.cli import app
from arcfast.solver.settings import StrategyName
from typer.testing import CliRunner

NAMES = [command.name or command.callback.__name__ for command in app.registered_commands]


@pytest.mark.parametrize("command", [[], *([name] for name in NAMES)], ids=str)
def test_every_help_has_an_example(command):
    output = CliRunner().invoke(app, [*command, "--help"]).output
    assert " ".join(["arcfast", *command]) in output.partition("Example")[2]


def test_the_help_names_every_strategy():
    output = CliRunner().invoke(app, ["solve", "--help"]).output
    assert all(name in output for name in get_args(StrategyName))


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "arcfast", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in modules
    assert not {"numpy", "pydantic", "rich"} & modules


def test_a_worker_without_a_model_loads_nothing_that_only_calls_need():
    code = "import sys, arcfast.runs.workers.jobs; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "arcfast.solver" in modules and not {"asyncio", "ssl"} & set(modules)
