import subprocess
import sys

import pytest

SCRIPT = """
import signal, time
from arcfast.cli.interrupts import interruptible
with interruptible():
    try:
        signal.raise_signal(signal.SIGTERM)
    except KeyboardInterrupt:
        {}
"""


@pytest.mark.parametrize("fate", ["raise ImportError", "time.sleep(100)"])
def test_an_interrupt_ends_the_command_whatever_a_library_does_with_it(fate):
    command = [sys.executable, "-c", SCRIPT.format(fate)]
    done = subprocess.run(command, capture_output=True, timeout=30)
    assert (done.returncode, done.stderr) == (130, b"")
