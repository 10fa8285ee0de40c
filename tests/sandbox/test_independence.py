"""No result depends on the programs or the tasks that ran before it."""

import multiprocessing
import os
import subprocess

import numpy as np
import pytest
from arcfast import Sandbox

from tests.support.programs import GRID, IDENTITY, program, result_of, results

LITTER = program(
    """
    import random, sys, warnings
    class Thing: pass
    kept = [(Thing(), lambda: 0, np.full(n % 40, 7), [0] * (n % 9)) for n in range(999)]
    random.shuffle(kept), np.random.seed(7), {*kept[0][:2]}, np.seterr(all='raise')
    big = np.full((128, 128), 7), np.full(grid.shape, 7.0), np.full(grid.shape, True)
    sys.setrecursionlimit(200), warnings.simplefilter('error'), np.set_printoptions(threshold=1)
    return np.full_like(grid, 7)
    """
)
THINGS = """
class Thing:
    def __init__(self, n): self.n = n
    def get(self): return self.n
things = list(map(Thing, range(10)))
"""


@pytest.mark.parametrize(
    "expression",
    [
        "np.empty_like(grid)",
        "np.empty(grid.shape)",
        "np.empty((128, 128), int)",
        "np.empty(grid.shape, bool)",
        "np.ndarray(grid.shape, int)",
        "np.add(grid, 1, where=grid > 9)",
        "np.divide(grid, 2, where=grid > 9)",
        "np.logical_not(grid, where=grid > 9)",
        "np.ma.masked_all(grid.shape, int).data",
    ],
)
def test_cells_that_were_never_set_are_zero(sandbox, expression):
    _, [outcome] = sandbox.run([LITTER, program(f"return {expression}")], [GRID])
    assert outcome.grid.size
    assert not outcome.grid.any()


@pytest.mark.parametrize(
    ("top", "expression"),
    [
        (THINGS, "[[thing.n for thing in set(things[::-1])]]"),
        (THINGS, "[[thing.n for thing in sorted(things, key=repr)]]"),
        (THINGS, "[[id(thing) // 16 % 10 for thing in things]]"),
        (THINGS, "{}[things[3]]"),
        ("", "[[f() for f in {lambda n=n: n for n in range(10)}]]"),
        (THINGS, "[[f() for f in {thing.get for thing in things}]]"),
        ("", "[[k.n for k in {type('K', (), {'n': n}) for n in range(10)}]]"),
        ("", "[[next(g) for g in {(m for m in [n]) for n in range(10)}]]"),
        ("", "[[thing.color for thing in set(objects(np.diag(range(1, 10))))]]"),
        ("", "[[hash(object()) % 10 for _ in range(9)]]"),
        ("", "[[n for n, _ in {(n, None) for n in range(10)}]]"),
        ("", "{}[iter([])]"),
        ("", "[[np.isnan(np.mean([])), len(str(np.arange(30))) % 10]]"),
        ("", "getattr(np, 'ran' + 'dom').randint(10, size=(3, 9))"),
        ("", "(n for n in grid)"),
        ("", "np.random.randint(10, size=(3, 9))"),
        ("", "np.random.default_rng().integers(10, size=(3, 9))"),
        ("import random", "[random.Random().choices(range(10), k=30)]"),
        ("import random\nrandom.seed()", "[random.choices(range(10), k=30)]"),
        ("deep = lambda n: n and deep(n - 1)", "[[deep(1000), np.float64(1) / 0 > 0]]"),
    ],
)
def test_a_result_is_the_same_in_any_company(sandbox, top, expression):
    source = program(f"return {expression}", top)
    alone = result_of(sandbox, source, fresh=True)
    rows = sandbox.stream([source, LITTER, source, LITTER, LITTER, source], [[GRID]] * 2)
    got = [results(row)[0] for row in rows]
    assert got[0:2] + got[4:6] + got[10:] == [alone] * 6
    assert isinstance(alone, str) == expression.startswith(("{}", "(n")), alone
    assert got[2] == [[7] * 3] * 2


def test_two_sandboxes_agree_on_the_order_of_a_set(sandbox):
    if subprocess.run(["setarch", "-R", "true"], capture_output=True).returncode:
        pytest.skip("this system insists on random addresses")
    source = program("return [[n % 10 for n, _ in {(n, None) for n in range(99)}]]")
    with Sandbox(timeout=1000, workers=1) as other:
        assert result_of(other, source) == result_of(sandbox, source)


@pytest.mark.parametrize(
    ("top", "count"),
    [
        ("calls = []", "calls"),
        ("class State: calls = []", "State.calls"),
        ("np.calls = getattr(np, 'calls', [])", "np.calls"),
        ("if not hasattr(np.rot90, 'calls'): np.rot90.calls = []", "np.rot90.calls"),
        ("", "np.typecodes.setdefault('calls', [])"),
        ("", "getattr(np, 'type' + 'codes').setdefault('calls', [])"),
        ("", "globals()['__builtins__'].setdefault('calls', [])"),
        ("import sys", "sys.modules.setdefault('calls', [])"),
        ("import builtins", "vars(builtins).setdefault('calls', [])"),
    ],
)
@pytest.mark.parametrize("fresh", [False, True])
def test_each_task_starts_anew_and_its_grids_share_their_state(sandbox, top, count, fresh):
    source = program(f"{count}.append(1)\nreturn [[len({count})]]", top)
    rows = sandbox.stream([source] * 2, [[GRID] * 2] * 3, fresh=fresh)
    assert list(map(results, rows)) == [[[[1]], [[2]]]] * 6


def test_a_name_that_is_worked_out_late_restarts_the_task_and_not_just_the_grid(sandbox):
    body = "calls.append(1)\nif len(calls) == 2: getattr(np, 'type' + 'codes')"
    source = program(f"{body}\nreturn [[len(calls)]]", "calls = []")
    assert results(sandbox.run([source], [GRID] * 3)[0]) == [[[1]], [[2]], [[3]]]


def test_memory_that_a_library_keeps_for_one_program_is_not_denied_to_the_next(sandbox):
    cached = "import typing\nclass A: big = np.zeros(1200 << 20, np.uint8)\ntyping.List[A]"
    rows = sandbox.run([program("return grid", cached)] * 3, [GRID])
    assert list(map(results, rows)) == [[GRID.tolist()]] * 3


def test_objects_in_a_cycle_can_copy_themselves(sandbox):
    top = """
import copy
class Node:
    def __deepcopy__(self, memo):
        twin = memo[id(self)] = Node()
        twin.next = copy.deepcopy(self.next, memo)
        return twin
node = Node()
node.next = node
"""
    source = program("twin = copy.deepcopy(node)\nreturn [[twin.next is twin]]", top)
    assert result_of(sandbox, source) == [[1]]


def test_a_forked_copy_starts_its_own_workers(sandbox):
    def child():
        os._exit(result_of(sandbox, program("return [[4]]"))[0][0])

    sandbox.run([IDENTITY], [GRID])
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 4
    assert result_of(sandbox, IDENTITY) == GRID.tolist()


def test_thousands_of_large_grids(sandbox):
    grids = np.random.default_rng(0).integers(10, size=(2000, 128, 128), dtype=np.uint8)
    [row] = sandbox.run([program("return grid[::-1]")], grids)
    assert np.array_equal([outcome.grid for outcome in row], grids[:, ::-1])
