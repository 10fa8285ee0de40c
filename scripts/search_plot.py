"""Draws docs/images/search.png from the table of scores against time in docs/search.md."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
ROW = re.compile(r"^\| (arcfast|icecuber), ([^|]+) \| ([\d.]+)% \| ([\d.]+) \|$", re.MULTILINE)
COLORS = {"arcfast": "#0074d9", "icecuber": "#777777"}


def main() -> None:
    rows = ROW.findall((DOCS / "search.md").read_text())
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.add_subplot(xscale="log", ylim=(0, 85))
    for solver, color in COLORS.items():
        points = [(float(time), float(score)) for name, _, score, time in rows if name == solver]
        axes.plot(*zip(*points, strict=True), "o-", color=color)
        axes.annotate(solver, points[-1], (0, 8), textcoords="offset points", ha="center", c=color)
    axes.set(xlabel="CPU seconds a task", ylabel="Score on arc1/eval")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:.0f}%")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "search.png", dpi=110)


if __name__ == "__main__":
    main()
