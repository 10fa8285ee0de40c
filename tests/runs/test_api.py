import arcfast
import numpy as np
import pytest

from tests.support.command import make_task


def test_solve_takes_a_task_in_any_form(source):
    task = arcfast.load_tasks(source)[0]
    document = make_task(0)
    arrays = {
        part: [{k: np.array(v) for k, v in pair.items()} for pair in document[part]]
        for part in document
    }
    for given in (task, task.puzzle, document, arrays, f"{source}:t0"):
        assert arcfast.solve(given).attempts[0][0].tolist() == document["test"][0]["output"]


def test_solve_says_what_is_wrong(source):
    with pytest.raises(arcfast.InputError, match="has 4 tasks; pick one"):
        arcfast.solve(source)
    with pytest.raises(TypeError, match="one task, not a list"):
        arcfast.solve(arcfast.load_tasks(source))
    with pytest.raises(arcfast.InputError, match="stratgy: unknown setting"):
        arcfast.solve(make_task(0), stratgy="swarm")
