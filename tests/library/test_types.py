"""Ordinary calls of the library pass strict mypy, and wrong ones do not."""

import subprocess
import sys
from pathlib import Path

CALLS = Path(__file__).with_name("typed_calls.py")


def test_mypy_accepts_ordinary_calls_and_refuses_the_marked_ones():
    # Under --strict, an ignored line that has no error is itself an error.
    command = [sys.executable, "-m", "mypy", "--strict", str(CALLS)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=CALLS.parents[2])
    assert done.returncode == 0, done.stdout


def test_the_calls_run():
    from tests.library import typed_calls

    typed_calls.ordinary()
