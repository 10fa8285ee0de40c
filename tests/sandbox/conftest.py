import psutil
import pytest
from arcfast import Sandbox


@pytest.fixture(scope="session")
def box():
    """One worker, so that each program follows the last through the same process."""
    with Sandbox(workers=1) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def hasty_box():
    with Sandbox(timeout=0.3, workers=1) as sandbox:
        yield sandbox


@pytest.fixture
def new_processes():
    """Lists the processes that the test has started, each parent before its worker."""
    others = psutil.Process().children(recursive=True)
    return lambda: [p for p in psutil.Process().children(recursive=True) if p not in others]
