"""Whole runs in the test's own process, and a scripted model that takes several rounds."""

import json
import time
import zlib
from typing import NamedTuple

from arcfast import load_tasks
from arcfast.runs.run import Run, open_run
from arcfast.runs.scheduling.coordinator import Coordinator
from arcfast.runs.scheduling.deadline import Deadline
from arcfast.runs.scheduling.drivers import choose_driver
from arcfast.runs.view import RunView
from arcfast.solver import load_settings
from arcfast.tasks import load_submission

from tests.support.model_server import fenced

QUICK = {"strategy": "single", "native": {"evaluations": 600}}


class Finished(NamedTuple):
    run: Run
    submission: str
    tasks: dict


def solve_all(workers, source, out, *, jobs=None, deadline=None, watch=lambda: None, **options):
    tasks = load_tasks(source)
    with open_run(out, tasks, load_settings(**options)) as run:
        ends = Deadline.after(time.monotonic(), deadline, len(tasks))
        Coordinator(run, choose_driver(run, workers, jobs), ends).finish(watch)
    return Finished(run, valid_submission(out, source), views(out))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def views(out):
    with RunView(out) as view:
        return {task.task.id: task for task in view.tasks()}


def valid_submission(out, source):
    """The submission's text, once it is seen to have two attempts for every test input."""
    submission = load_submission(out / "submission.json")
    for task in load_tasks(source):
        assert len(submission[task.id]) == len(task.test_inputs)
    return (out / "submission.json").read_text()


def wrong_program(call):
    """Depends on the prompt alone, and shows in the attempts."""
    number = zlib.crc32(call.prompt.encode())
    return fenced(
        f"def transform(grid):\n    out = grid[:, ::-1].copy()\n"
        f"    out[{number % 4}, {number % 5}] = {number // 20 % 10}  # {number}\n    return out"
    )


def sometimes_right(call):
    if zlib.adler32(call.prompt.encode()) % 9:
        return wrong_program(call)
    return fenced("def transform(grid):\n    return grid[:, ::-1]")


def write_config(path, **settings):
    def spell(value):
        if isinstance(value, dict):
            return f"{{{', '.join(f'{name} = {spell(inner)}' for name, inner in value.items())}}}"
        return json.dumps(value)

    path.write_text("\n".join(f"{k} = {spell(v)}" for k, v in settings.items() if v is not None))
    return path
