import pytest
from arcfast.runs.workers.executors import open_workers

from tests.support.command import write_tasks


@pytest.fixture(scope="session")
def workers():
    with open_workers(2) as pool:
        yield pool


@pytest.fixture
def source(tmp_path):
    return write_tasks(tmp_path / "tasks.json", 4)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
