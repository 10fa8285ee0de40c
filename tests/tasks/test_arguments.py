"""Tasks given as Python values."""

import json

import numpy as np
import pytest
from arcfast import InputError, Task
from arcfast.tasks import as_task, as_tasks

from tests.support.command import make_task, write_json

TASK = make_task(0)
PAIRS = [(pair["input"], pair["output"]) for pair in TASK["train"] + TASK["test"]]


def test_a_task_goes_to_a_dict_and_back():
    assert Task.from_dict(TASK).to_dict() == TASK
    named = json.loads(json.dumps(Task.from_dict(TASK, "a").to_dict()))
    assert Task.from_dict(named).to_dict() == {"id": "a", **TASK}


@pytest.mark.parametrize(
    "given",
    [
        PAIRS,
        {"examples": np.array(PAIRS)},
        [(np.array(a).T.T, tuple(map(tuple, b))) for a, b in PAIRS],
        [(list(np.array(a, "f4")), np.array(b, "f4")) for a, b in PAIRS],
        [(["".join(map(str, row)) for row in a], b) for a, b in PAIRS],
        {k: {side: [p[side] for p in v] for side in ("input", "output")} for k, v in TASK.items()},
    ],
    ids=["pairs", "one array", "arrays and tuples", "floats", "rows as text", "columns"],
)
def test_every_form_gives_the_same_task(given):
    assert as_task(given).to_dict() == TASK


def test_an_array_is_checked_and_copied():
    grid = np.ones((2, 2), np.uint8)
    task = as_task([(grid, grid)] * 2)
    grid[1, 0] = 12
    assert task.test_inputs[0].max() == 1
    with pytest.raises(InputError, match=r"pairs\[1\].input, row 1, column 0: 12 is not"):
        as_task([(grid, grid)] * 2)


def test_several_tasks_or_one(tmp_path):
    path = write_json(tmp_path / "t.json", {"a": TASK, "b": TASK})
    for given in (path, str(path), [path], {"a": TASK, "b": TASK}, as_tasks(path)):
        assert [task.id for task in as_tasks(given)] == ["a", "b"]
    assert [task.to_dict() for task in as_tasks(TASK) + as_tasks(iter([TASK]))] == [TASK] * 2
    assert as_task(as_task(TASK).puzzle).answers == (None,)
    with pytest.raises(TypeError, match="one task"):
        as_task(as_tasks(path))
