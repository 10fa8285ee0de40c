"""Scores the model-free search through the whole command. It prints totals only.

    python benchmarks/search.py SET... [--effort E... | --time SECONDS] [--beside PYTHON]
        [--strategy NAME] [--without COMPONENT...] [--change recolour|transpose|slip ...]

A SET is a split such as `check-arc1`, or any TASKS of `arcfast solve`. Each effort, component and
change is a run of its own. `--beside` also runs the arcfast of another Python, at its defaults.
"""

import argparse
import json
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

import arcfast
import numpy as np
from arcfast.runs.view import RunView, scores_of
from command import Cost, solve, source

# Tasks of arc2/eval that ARC-AGI-1 has too, though not all under the same id.
ALSO_IN_ARC1 = {"0934a4d8", "136b0064", "16b78196", "981571dc", "aa4ec2a5", "da515329", "db695cfb"}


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


def write_tasks(tasks, change, path):
    """In the one layout that every release reads."""
    random, written = np.random.default_rng(0), {}
    for task in arcfast.load_tasks(tasks):
        tests, count = zip(task.test_inputs, task.answers, strict=True), len(task.examples)
        pairs = [list(pair) for pair in (*task.examples, *tests)]
        pairs = CHANGES[change](pairs, count, random) if change else pairs
        pairs = [{"input": given.tolist(), "output": wanted.tolist()} for given, wanted in pairs]
        written[task.id] = {"train": pairs[:count], "test": pairs[count:]}
    path.write_text(json.dumps(written))
    return path


class Measurement(NamedTuple):
    views: list
    cost: Cost


def measure(tasks, settings, change, python):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path, config = write_tasks(tasks, change, folder / "tasks.json"), folder / "settings.toml"
        config.write_text("".join(f"{key} = {json.dumps(settings[key])}\n" for key in settings))
        cost = solve(path, "--config", config, "--out", folder / "run", python=python)
        with RunView(folder / "run") as run:
            return Measurement(run.tasks(), cost)


def describe(measurements):
    views = [view for each in measurements for view in each.views]
    seconds = sum(each.cost.cpu_seconds for each in measurements)
    peak = max(each.cost.peak_kib for each in measurements)
    sure = [mark for view in views if view.sure for mark in view.marks]
    scores = scores_of(views)
    return (
        f"{scores.score:.1%} of {len(views)} tasks, {seconds / len(views):.3f} CPU s a task, "
        f"{peak >> 10} MB at most; {sum(sure)} of {len(sure)} sure answers right, "
        f"of {scores.right_outputs} right answers"
    )


def calibration(views):
    """For each fifth of the range: the mean probability, and the share that is right."""
    chances, right = np.transpose(
        [
            (prediction.probability, np.array_equal(prediction.grid, answer))
            for view in views
            for predictions, answer in zip(view.predictions, view.task.answers, strict=True)
            for prediction in predictions
        ]
    )
    fifths = np.minimum(chances * 5, 4).astype(int)
    bands = (fifths == fifth for fifth in np.unique(fifths))
    return "; ".join(
        f"{chances[b].mean():.1%} for {right[b].mean():.1%} of {b.sum()}" for b in bands
    )


def report(sets, settings, change, python=sys.executable):
    title = [*(f"{key} = {value}" for key, value in settings.items()), change]
    title.append(python if python != sys.executable else None)
    measurements = []
    for name in sets:
        measurements.append(measure(source(name), settings, change, python))
        print(f"{', '.join(filter(None, [name, *title]))}: {describe(measurements[-1:])}")
        if name == "arc2/eval":
            new = [view for view in measurements[-1].views if view.task.id not in ALSO_IN_ARC1]
            print(f"  the {len(new)} that are not in ARC-AGI-1: {scores_of(new).score:.1%}")
    if len(sets) > 1:
        print(f"together: {describe(measurements)}")
    views = [view for each in measurements for view in each.views]
    if any(view.predictions for view in views):  # the first release gave none
        print(f"  probabilities: {calibration(views)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", metavar="SET")
    parser.add_argument("--effort", nargs="+", type=float, default=[None])
    parser.add_argument("--time", type=float)
    parser.add_argument("--strategy", metavar="NAME")
    parser.add_argument("--beside", metavar="PYTHON")
    parser.add_argument("--without", nargs="+", default=[None], metavar="COMPONENT")
    parser.add_argument("--change", nargs="+", choices=CHANGES, default=[None])
    options = parser.parse_args()
    for effort, without, change in product(options.effort, options.without, options.change):
        given = {
            "search.effort": effort,
            "time": options.time,
            "strategy": options.strategy,
            "search.without": without and [without],
        }
        report(options.sets, {key: value for key, value in given.items() if value}, change)
    if options.beside:
        report(options.sets, {}, None, options.beside)


if __name__ == "__main__":
    main()
