"""A comparison as a table for people, or as JSON."""

import json
from dataclasses import asdict

from arcfast.report.comparison.compare import CONFIDENCE, Comparison, Side
from arcfast.report.words import counted, one_line


def comparison_json(comparison: Comparison) -> str:
    document = comparison._asdict()
    document["sides"] = [
        asdict(side) | {"difference": side.difference and side.difference._asdict()}
        for side in comparison.sides
    ]
    return json.dumps(document)


def comparison_text(comparison: Comparison, with_ids: bool) -> str:
    heading = f"{counted(comparison.shared_tasks, 'shared task')}, "
    heading += f"{comparison.scored_tasks:,} with answers"
    if comparison.other_tasks:
        heading += f"; {comparison.other_tasks:,} left out, as not every run has them"
    sides = dict(enumerate(comparison.sides, start=1))
    names = [f"[{n}] {one_line(' '.join(side.folders))}" for n, side in sides.items()]
    blocks = [[heading], names, _table([{"": f"[{n}]"} | _column(s) for n, s in sides.items()])]
    for number, side in sides.items():
        if with_ids and side.difference:
            tasks = {"won": side.difference.won, "lost": side.difference.lost}
            blocks.append([f"[{number}] {k}: {one_line(' '.join(v))}" for k, v in tasks.items()])
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)


def _table(columns: list[dict[str, str]]) -> list[str]:
    """Leaves out the rows that are empty in every column."""
    labels = [label for label in columns[0] if any(column[label] for column in columns)]
    widths = [max(map(len, column.values())) for column in columns]
    return [
        label.ljust(max(map(len, labels)))
        + "".join(f"   {c[label]:>{width}}" for c, width in zip(columns, widths, strict=True))
        for label in labels
    ]


def _column(side: Side) -> dict[str, str]:
    totals, gain, scored = side.totals, side.difference, side.score is not None
    places = int(len(side.folders) > 1)  # a mean over seeds is seldom whole

    def total(name: str, places: int = 0) -> str:
        return f"{totals[name]:,.{places}f}" if name in totals else ""

    interval = f"{100 * gain.low:+.2f} to {100 * gain.high:+.2f}" if gain else ""
    return {
        "strategy": one_line(side.strategy or ""),
        "model": one_line(side.model or ""),
        "mean of": counted(len(side.folders), "seed") if places else "",
        "score": f"{side.score:.2%}" if scored else "",
        "difference": f"{100 * gain.score:+.2f}" if gain else "",
        f"{CONFIDENCE:.0%} interval": interval,
        "tasks won": f"{len(gain.won):,}" if gain else "",
        "tasks lost": f"{len(gain.lost):,}" if gain else "",
        "tasks right": total("right", places) if scored else "",
        "tasks that fit": total("fit", places),
        "unfinished": total("unfinished", places) if totals.get("unfinished") else "",
        "evaluations": total("evaluations"),
        "model calls": total("calls"),
        "tokens in": total("input_tokens"),
        "tokens out": total("output_tokens"),
        "dollars": total("dollars", 2),
        "CPU seconds": total("cpu_seconds", 1),
    }
