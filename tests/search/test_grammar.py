"""The search tries what the operation table declares."""

import math
from collections import Counter

import pytest
from arcfast import _core, dsl
from arcfast.operations import OPERATIONS
from arcfast.search import WORK_PER_EFFORT


@pytest.fixture(scope="module")
def tried(study):
    """How often each production was tried, and each operation run."""
    productions, operations = Counter(), Counter()
    # Few tasks colour by position with other colours each time.
    for task in [*study[::7], *(task for task in study if task.id == "aaef0977")]:
        inputs, outputs = zip(*task.examples, strict=True)
        arguments = inputs, outputs, task.test_inputs, [], WORK_PER_EFFORT // 12, math.inf, set()
        trace = _core.search(*arguments, traced=True)["trace"]
        productions.update({name: tries for name, (tries, _) in trace["tries"].items()})
        operations.update(trace["calls"])
    return productions, operations


def test_every_declared_use_is_tried(tried):
    productions, _ = tried
    assert len(productions) > 100
    assert [name for name, tries in productions.items() if tries == 0] == []


def test_every_operation_made_for_the_search_is_run(tried):
    _, calls = tried
    assert [each.name for each in OPERATIONS if not each.classic and calls[each.name] == 0] == []


def test_every_choice_is_described_in_help():
    for operation in OPERATIONS:
        for parameter in operation.parameters:
            for choice, meaning in zip(parameter.choices, parameter.meanings, strict=True):
                assert meaning.endswith(".")
                assert f'"{choice}": {meaning}' in getattr(dsl, operation.name).__doc__
