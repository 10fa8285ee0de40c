"""Draws the pictures of docs/walkthrough.md, and prints the figures that it quotes."""

import math
from collections import Counter
from pathlib import Path

import arcfast
import numpy as np
from arcfast import _core, dsl
from arcfast.search import WORK_PER_EFFORT
from arcfast.solver import load_settings
from arcfast.tasks.picture import PALETTE
from fit_search import read_fitted
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

IMAGES = Path(__file__).parents[1] / "docs/images"
TASK = "arc1/train:23581191"
COLORS = ListedColormap(["#ffffff", *PALETTE])  # white is a layer's empty cell, -1
RIVALS = 3
# How the page groups the ranking's features. All the rest are about the prediction.
GROUPS = {
    "program": ("length", "log of length", "steps", "uses ", "bits of ", "a rule ", "share of ex"),
    "agreement": ("log of votes", "log of jobs"),
}


def draw(name, panels):
    """A row of titled grids. Masks and measures are drawn in shades of grey."""
    figure = Figure(figsize=(1.8 * len(panels), 2.3), layout="constrained")
    for axes, (title, grid, is_picture) in zip(
        figure.subplots(1, len(panels)), panels, strict=True
    ):
        style = {"cmap": COLORS, "vmin": -1, "vmax": 9} if is_picture else {"cmap": "Greys"}
        axes.pcolormesh(np.asarray(grid, int)[::-1], edgecolors="#999999", linewidth=0.4, **style)
        axes.set(aspect="equal", xticks=[], yticks=[])
        axes.set_title(title, fontsize=9)
    figure.savefig(IMAGES / f"walkthrough-{name}.png", dpi=90)


def draw_task(task):
    panels = []
    for number, (given, wanted) in enumerate(task.examples, 1):
        panels += [(f"Example {number}: input", given, True), ("Its output", wanted, True)]
    draw("task", [*panels, ("Test input", task.test_inputs[0], True)])


def draw_facts(grid, target):
    things = dsl.objects(grid)
    draw(
        "facts",
        [
            ("Objects", dsl.only(grid, dsl.cells_of(things)), True),
            ("A measure: the ink\naround each cell", dsl.count_around(grid != 0, "square"), False),
            ("A layer: the colour\nin each row", dsl.line_color(grid, "row"), True),
            ("A condition: the cell\nis light blue", grid == 8, False),
            ("The cells that change", grid != target, False),
        ],
    )


def draw_drawings(grid, target):
    things = dsl.objects(grid)
    layers = {
        "A halo": dsl.draw(things, "halo"),
        "Diagonal rays": dsl.rays(dsl.aim(things, "diagonal"), "edge"),
        "Straight rays": dsl.rays(dsl.aim(things, "straight"), "edge"),
        "A move": dsl.move_to(things, things, "nearest", "keep", "start"),
    }
    panels = []
    for name, layer in layers.items():
        covered = (layer >= 0) & (grid != target)
        spoiled = (layer >= 0) & (grid == target) & (layer != target)
        panels.append((f"{name}\ncovers {covered.sum()}, spoils {spoiled.sum()}", layer, True))
    draw("drawings", panels)


def draw_rules(program, grid, target):
    grids = {"The input": grid, "After rule 1": program.steps(grid)["step1"]}
    grids["After rule 2"] = program.run(grid)
    draw("rules", [(f"{k}\n{(v != target).sum()} wrong cells", v, True) for k, v in grids.items()])


def draw_answers(answers):
    titles = (f"Answer {n}\nprobability {a['probability']:.2f}" for n, a in enumerate(answers, 1))
    draw("answers", [(t, a["grids"][-1], True) for t, a in zip(titles, answers, strict=True)])


def print_figures(found):
    trace, weights = found["trace"], read_fitted()
    drawings = sum(count for name, (count, _) in trace["tries"].items() if "-> Drawing" in name)
    print(f"{len(trace['iterations'])} iterations, {found['nodes']} nodes, {drawings} drawings,")
    print(f"effort {found['work'] / WORK_PER_EFFORT:.3f}, sure: {found['sure']}")
    for answer, details in zip(found["answers"][:RIVALS], trace["answers"], strict=False):
        bits = Counter()
        for name, amount in details["features"].items():
            groups = (g for g in GROUPS if name.removeprefix("rank: ").startswith(GROUPS[g]))
            bits[next(groups, "prediction")] += weights.get(name, 0) * amount
        print(
            f"\n{answer['program'].source}found in iteration {details['iteration'] + 1};", end=" "
        )
        print(*(f"{group} {bits[group]:.1f}," for group in (*GROUPS, "prediction")), end=" ")
        print(f"in all {answer['bits']:.1f} bits; probability {answer['probability']:.2f}")


def main():
    (task,) = arcfast.load_tasks(TASK)
    inputs, outputs = zip(*task.examples, strict=True)
    work = int(load_settings().search.effort * WORK_PER_EFFORT)
    found = _core.search(inputs, outputs, task.test_inputs, [], work, math.inf, set(), traced=True)
    draw_task(task)
    draw_facts(*task.examples[0])
    draw_drawings(*task.examples[0])
    draw_rules(found["answers"][0]["program"], *task.examples[0])
    draw_answers(found["answers"][:RIVALS])
    print_figures(found)


if __name__ == "__main__":
    main()
