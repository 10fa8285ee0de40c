"""The figures of docs/sandbox.md, and how the sandbox's time grows with its input.

Run `python benchmarks/sandbox.py`. `arcfast bench --only sandbox` has the rest.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import redirect_stdout, suppress
from functools import partial

import numpy as np
import psutil
from arcfast import Sandbox, load_tasks
from arcfast.bench.sandbox import TRIVIAL, unprotected, varied_programs

INPUTS = [[given for given, _ in task.examples] for task in load_tasks("arc1/train")[:8]]
COPIES = 16  # of a program in one call
REPEATS = 200  # of the inputs, in the reward loop
ROUNDS = 3
INTERPRETERS = 100
SECONDS_BETWEEN_SAMPLES = 1
CELLS = (
    "for pair in examples: show(pair)",
    "from scipy import ndimage\nlabels = [ndimage.label(grid)[0] for grid, _ in examples]",
    "found = search(examples, test_inputs)\ncheck(found[0])",
    "submit(found[0])",
)


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def share_of_unprotected_speed(sandbox, sources, inputs):
    def total(run):
        return sum(seconds(run, sources, grids) for grids in inputs)

    with redirect_stdout(None):
        theirs, ours = np.min(
            [(total(unprotected), total(sandbox.run)) for _ in range(ROUNDS)], axis=0
        )
    return theirs / ours


def reward_loop():
    with Sandbox() as sandbox:
        share = share_of_unprotected_speed(sandbox, [TRIVIAL], INPUTS * REPEATS)
    print(f"One trivial program to a call, with a core to spare: {share:.0%} of unprotected speed")


def each_program(sandbox):
    shares = []
    for source in varied_programs():
        sources = [f"{source}\nserial = {n}" for n in range(COPIES)]
        shares.append(share_of_unprotected_speed(sandbox, sources, INPUTS))
    print(
        f"{len(shares)} programs, each timed alone: the median at {np.median(shares):.0%} of "
        f"unprotected speed, and the worst at {min(shares):.0%}"
    )


def fork(sandbox):
    plain, fresh = (
        min(
            seconds(partial(sandbox.run, fresh=fresh), [TRIVIAL] * COPIES, INPUTS[0])
            for _ in range(ROUNDS)
        )
        for fresh in (False, True)
    )
    print(f"A new process: {(fresh - plain) / COPIES * 1e3:.1f} ms more")


def scaling(sandbox):
    for count, side in ((500, 32), (4000, 32), (500, 128), (4000, 128)):
        grids = np.random.default_rng(0).integers(10, size=(count, side, side), dtype=np.uint8)
        best = min(seconds(sandbox.run, [TRIVIAL], grids) for _ in range(ROUNDS))
        each = best / grids.size * 1e9
        print(f"{count} grids of {side}x{side}: {best * 1e3:.0f} ms, {each:.1f} ns a cell")


def memory_of_children():
    """Pages that processes share are divided among them."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e9


def converse(interpreter):
    for code in CELLS:
        assert not (cell := interpreter.run(code)).error, cell.output


def open_interpreters():
    with Sandbox() as sandbox, ThreadPoolExecutor(INTERPRETERS) as threads:
        tasks = load_tasks("arc1/train")[:INTERPRETERS]
        interpreters = [sandbox.interpreter(task.examples, task.test_inputs) for task in tasks]
        running, peak = [threads.submit(converse, interpreter) for interpreter in interpreters], 0
        while wait(running, SECONDS_BETWEEN_SAMPLES).not_done:
            peak = max(peak, memory_of_children())
        for each in running:
            each.result()
        idle = memory_of_children()
    print(f"{INTERPRETERS} interpreters that all search: {peak:.2f} GB at most, then {idle:.2f} GB")


if __name__ == "__main__":
    open_interpreters()
    reward_loop()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with Sandbox(workers=1) as sandbox:
        each_program(sandbox)
        fork(sandbox)
        scaling(sandbox)
