"""Scores the model-free search through the whole command. It prints totals only.

    python benchmarks/search.py SET... [--effort E... | --time SECONDS]
        [--without COMPONENT...] [--change recolour|transpose|slip ...]

A SET is a split such as `check-arc1`, or any TASKS of `arcfast solve`. Each effort, component and
change is a run of its own.
"""

import argparse
import json
import tempfile
from itertools import product
from pathlib import Path

import arcfast
import numpy as np
from arcfast.runs.view import RunView, scores_of
from command import solve, source


def recolour(pairs, examples, random):
    """Black stays, as it does in most copies that people make."""
    colors = np.append(0, 1 + random.permutation(9))
    return [[colors[grid] for grid in pair] for pair in pairs]


def transpose(pairs, examples, random):
    return [[grid.T for grid in pair] for pair in pairs]


def slip(pairs, examples, random):
    """One cell of one example's output gets another colour."""
    pair = pairs[random.integers(examples)]
    pair[1] = output = pair[1].copy()
    cell = tuple(random.integers(output.shape))
    output[cell] = (output[cell] + random.integers(1, 10)) % 10
    return pairs


CHANGES = {change.__name__: change for change in (recolour, transpose, slip)}


def write_changed(tasks, change, path):
    random, changed = np.random.default_rng(0), {}
    for task in arcfast.load_tasks(tasks):
        tests, count = zip(task.test_inputs, task.answers, strict=True), len(task.examples)
        pairs = change([list(pair) for pair in (*task.examples, *tests)], count, random)
        pairs = [{"input": given.tolist(), "output": wanted.tolist()} for given, wanted in pairs]
        changed[task.id] = {"train": pairs[:count], "test": pairs[count:]}
    path.write_text(json.dumps(changed))
    return path


def measure(tasks, settings, change):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if change:
            tasks = write_changed(tasks, CHANGES[change], folder / "tasks.json")
        config = folder / "settings.toml"
        config.write_text("".join(f"{key} = {json.dumps(settings[key])}\n" for key in settings))
        cost = solve(tasks, "--config", config, "--out", folder / "run")
        with RunView(folder / "run") as run:
            views = run.tasks()
    sure = [mark for view in views if view.sure for mark in view.marks]
    scores = scores_of(views)
    return (
        f"{scores.score:.1%} of {len(views)} tasks, {cost.cpu_seconds / len(views):.3f} CPU s a"
        f" task, {cost.peak_kib >> 10} MB at most; {sum(sure)} of {len(sure)} sure answers right,"
        f" of {scores.right_outputs} right answers"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", metavar="SET")
    parser.add_argument("--effort", nargs="+", type=float, default=[None])
    parser.add_argument("--time", type=float)
    parser.add_argument("--without", nargs="+", default=[None], metavar="COMPONENT")
    parser.add_argument("--change", nargs="+", choices=CHANGES, default=[None])
    options = parser.parse_args()
    for name, effort, without, change in product(
        options.sets, options.effort, options.without, options.change
    ):
        given = {
            "search.effort": effort,
            "time": options.time,
            "search.without": without and [without],
        }
        settings = {key: value for key, value in given.items() if value}
        title = [name, *(f"{key} = {value}" for key, value in settings.items()), change]
        result = measure(source(name), settings, change)
        print(f"{', '.join(filter(None, title))}: {result}", flush=True)


if __name__ == "__main__":
    main()
