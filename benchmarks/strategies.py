"""Compares the strategies that breed native programs, at equal evaluations.

    python benchmarks/strategies.py FOLDER [--evaluations N] [--seeds N] [--set SET] [--tune]

Runs each contender on the `check-arc1` tasks for each seed, and prints the table of
docs/strategies.md. With --tune, it compares sizes of brood on the `study-arc1` tasks instead. The
runs are kept in FOLDER, for `arcfast compare`, and repeating the command resumes them.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from command import solve, source

# Only the default swarm has its candidates finished by a search, whose work is not an evaluation.
SWARM_ALONE = {"strategy": "swarm", "swarm.finish": 0}
CONTENDERS = {
    "sample": {"strategy": "sample"},
    "single": {"strategy": "single", "native.brood": 400},
    "evolve": {"strategy": "evolve", "native.brood": 300},
    "swarm-alone-fittest": SWARM_ALONE | {"swarm.move": "fittest"},
    "swarm-alone-own": SWARM_ALONE | {"swarm.move": "own"},
    "swarm-alone-nearest": SWARM_ALONE | {"swarm.move": "nearest"},
    "swarm": {"strategy": "swarm"},
}
BROODS = {
    f"{strategy}-{brood}": {"strategy": strategy, "native.brood": brood, "swarm.finish": 0}
    for strategy in ("sample", "single", "swarm", "evolve")
    for brood in (120, 400)
}


def run(options: argparse.Namespace, name: str, settings: dict[str, object], seed: int) -> Path:
    out = options.folder / f"{options.set}-{name}-seed{seed}"
    config = options.folder / f"{out.name}.toml"
    settings = {**settings, "seed": seed, "native.evaluations": options.evaluations}
    config.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    solve(source(options.set, options.limit), "--config", config, "--out", out)
    return out


def print_table(runs: dict[str, list[Path]]) -> None:
    """Each contender's mean over the seeds, against the first contender."""
    folders = [folder for seeds in runs.values() for folder in seeds]
    command = [sys.executable, "-m", "arcfast", "compare", *folders, "--pool-seeds", "--json"]
    comparison = json.loads(subprocess.check_output(command))
    print(f"| Contender | Score | Points over `{next(iter(runs))}`, 95% interval | CPU s a task |")
    print("|---|---|---|---|")
    for name, side in zip(runs, comparison["sides"], strict=True):
        gain = side["difference"]
        interval = f"{100 * gain['low']:+.1f} to {100 * gain['high']:+.1f}" if gain else ""
        seconds = side["totals"]["cpu_seconds"] / comparison["shared_tasks"]
        print(f"| `{name}` | {side['score']:.1%} | {interval} | {seconds:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--evaluations", type=int, default=36_000, help="for each task")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--set", help="another split to run on")
    parser.add_argument("--limit", type=int, help="only the first tasks of the split")
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    options.set = options.set or ("study-arc1" if options.tune else "check-arc1")
    options.folder.mkdir(parents=True, exist_ok=True)
    print_table(
        {
            name: [run(options, name, settings, seed) for seed in range(options.seeds)]
            for name, settings in (BROODS if options.tune else CONTENDERS).items()
        }
    )


if __name__ == "__main__":
    main()
