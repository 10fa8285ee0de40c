from pathlib import Path

import arcfast
import pytest

SPLITS = Path(__file__).parents[2] / "benchmarks" / "splits"


@pytest.fixture(scope="session")
def study():
    """The tasks that may be opened."""
    names = ("arc1", "arc2")
    ids = (",".join((SPLITS / f"study-{name}.txt").read_text().split()) for name in names)
    return arcfast.load_tasks(*map("{}/train:{}".format, names, ids))
