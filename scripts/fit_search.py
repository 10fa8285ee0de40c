"""Fits the search's order and ranking to tasks with known answers, and rewrites fitted.inc.

    python scripts/fit_search.py TASKS... [--effort E] [--traces FOLDER] [--earlier FOLDER...]

TASKS are as for `arcfast solve`, or splits such as `study-arc1`. Give it only tasks that will not
be scored. The traces come from the search as it is built, so fit, rebuild and fit again until the
numbers settle. With `--traces`, each TASKS is searched once and its trace is kept there.
The traces in `--earlier` folders add their right answers, where those are shorter, and their
iterations.
"""

import argparse
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import arcfast
from fitting.models import fit_grammar, fit_order, fit_ranking, fit_subjects
from fitting.traces import shortest_for_each_task, trace

ROOT = Path(__file__).resolve().parent.parent
FITTED = ROOT / "cpp/search/fitted.inc"
HEADER = "// Written by scripts/fit_search.py.\n"


def read_fitted() -> dict[str, float]:
    pairs = re.findall(r'\{"(.*)", (.*)\}', FITTED.read_text())
    return {name: float(value) for name, value in pairs}


def write_fitted(values: dict[str, float]) -> None:
    rows = (f'{{"{name}", {round(value, 2):g}}},\n' for name, value in sorted(values.items()))
    FITTED.write_text(HEADER + "".join(rows))


def load(name: str) -> list[arcfast.Task]:
    split = ROOT / f"benchmarks/splits/{name}.txt"
    if split.exists():
        name = f"{name.partition('-')[2]}/train:{','.join(split.read_text().split())}"
    return [task for task in arcfast.load_tasks(name) if task.answers]


def traces_of(name: str, effort: float, folder: Path | None) -> list[dict]:
    kept = folder and folder / f"{Path(name).name}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    with ProcessPoolExecutor() as workers:
        traces = list(workers.map(partial(trace, effort=effort), load(name)))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(traces))
    return traces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", nargs="+", metavar="TASKS")
    parser.add_argument("--effort", type=float, default=0.5)
    parser.add_argument("--traces", type=Path)
    parser.add_argument("--earlier", type=Path, nargs="+", default=[], metavar="FOLDER")
    options = parser.parse_args()
    traces = [t for name in options.tasks for t in traces_of(name, options.effort, options.traces)]
    earlier = [
        trace
        for folder in options.earlier
        for path in sorted(folder.glob("*.pickle"))
        for trace in pickle.loads(path.read_bytes())
    ]
    shortest = shortest_for_each_task(traces + earlier)
    best = [shortest[trace["task"]] for trace in traces]
    write_fitted(
        fit_grammar(best, traces)
        | fit_subjects(best, tuple(traces[0]["tries"]))
        | fit_order(traces + earlier)
        | fit_ranking(traces, read_fitted())
    )


if __name__ == "__main__":
    main()
