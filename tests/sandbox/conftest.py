from contextlib import ExitStack

import psutil
import pytest
from arcfast import Sandbox

# A left-right mirror.
EXAMPLES = [
    ([[1, 2, 3], [4, 5, 0]], [[3, 2, 1], [0, 5, 4]]),
    ([[6, 7], [8, 9], [1, 0]], [[7, 6], [9, 8], [0, 1]]),
]
TESTS = [[[1, 0, 0], [2, 3, 0]], [[4, 5]]]


@pytest.fixture(scope="session")
def sandbox():
    """One worker, so that each program follows the last through the same process."""
    with Sandbox(workers=1) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def hasty_sandbox():
    with Sandbox(timeout=0.3, workers=1) as sandbox:
        yield sandbox


@pytest.fixture
def new_interpreter(sandbox):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(sandbox.interpreter(EXAMPLES, TESTS, **options))


@pytest.fixture
def interpreter(new_interpreter):
    return new_interpreter()


@pytest.fixture
def new_processes():
    """Lists the processes that the test has started, each fork server before its worker."""
    others = psutil.Process().children(recursive=True)
    return lambda: [p for p in psutil.Process().children(recursive=True) if p not in others]
