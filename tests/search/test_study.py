"""The search on real tasks."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import arcfast
import numpy as np
from arcfast.search import WORK_PER_EFFORT, search

# Any change to what the search does changes this. Give the new number in the commit that does.
FINGERPRINT = 1_149_866
# Of a quarter of the study tasks, at an effort of 0.05.
LEAST_SOLVED = 72
BRIEF = WORK_PER_EFFORT // 5


def search_all(tasks, work):
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(lambda task: search(task.examples, task.test_inputs, work), tasks))


def test_the_node_count_is_the_fingerprint(study):
    assert sum(found.nodes for found in search_all(study[::16], BRIEF)) == FINGERPRINT


def test_a_small_effort_solves_enough_of_the_study_tasks(study):
    def solved(task, found):
        tests = slice(len(task.examples), None)
        attempts = (answer.grids[tests] for answer in found.answers[:2])
        return any(all(map(np.array_equal, grids, task.answers)) for grids in attempts)

    tasks = study[::4]
    assert sum(map(solved, tasks, search_all(tasks, WORK_PER_EFFORT // 20))) >= LEAST_SOLVED


def test_printed_programs_give_the_native_predictions(study):
    """scripts/check-programs runs this on every task, at a higher effort."""
    whole = "ARCFAST_WHOLE_STUDY" in os.environ
    tasks, compared = study if whole else study[5::12], 0
    with arcfast.Sandbox() as box:
        for task, found in zip(tasks, search_all(tasks, BRIEF * (1 + 2 * whole)), strict=True):
            grids = [*(example.input for example in task.examples), *task.test_inputs]
            printed = box.run([answer.source for answer in found.answers], grids)
            for (program, *_), outcomes in zip(found.answers, printed, strict=True):
                assert [outcome.error for outcome in outcomes] == [None] * len(grids), task.id
                native = [program.run(grid).tolist() for grid in grids]
                assert [outcome.grid.tolist() for outcome in outcomes] == native, program.source
                compared += 1
    assert compared > 3 * len(tasks)
    print(f"{compared} programs for {len(tasks)} tasks agree.")


def test_the_walkthrough_shows_the_program_that_wins():
    result = arcfast.solve(arcfast.load_tasks("arc1/train:23581191")[0])
    assert result.sure
    assert result.programs[0] in (Path(__file__).parents[2] / "docs/walkthrough.md").read_text()
