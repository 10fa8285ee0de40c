"""Compares the strategies on the native proposer, at equal evaluations.

    python benchmarks/strategies.py FOLDER [--evaluations N] [--seeds N] [--jobs N] [--tune]

Runs each contender on the `check` tasks of arc1/train for each seed, then `arcfast compare`.
With --tune, runs the variants of each on the `study` tasks instead. Repeating it resumes.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from command import solve, source

CONTENDERS = {
    "sample": {"strategy": "sample"},
    "single": {"strategy": "single", "native.brood": 400},
    "swarm-nearest": {"strategy": "swarm", "swarm.move": "nearest"},
    "swarm-own": {"strategy": "swarm", "swarm.move": "own"},
    "swarm-fittest": {"strategy": "swarm", "swarm.move": "fittest"},
    "evolve": {"strategy": "evolve", "native.brood": 300},
}
COMPARISONS = [
    list(CONTENDERS),
    ["single", "swarm-nearest", "evolve"],
    ["swarm-fittest", "swarm-nearest", "swarm-own"],
]
VARIANTS = {
    f"{strategy}-{brood}": {"strategy": strategy, "native.brood": brood}
    for strategy in ("sample", "single", "swarm", "evolve")
    for brood in (120, 400)
}


def enter(options: argparse.Namespace, name: str, settings: dict[str, object], seed: int) -> Path:
    split = "study" if options.tune else "check"
    out = options.folder / f"{split}-{name}-seed{seed}"
    config = out.with_suffix(".toml")
    settings = {**settings, "seed": seed, "native.evaluations": options.evaluations}
    settings["swarm.finish"] = 0  # the others get no help from the search
    config.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    jobs = ["--jobs", options.jobs] if options.jobs else []
    solve(source(f"{split}-arc1"), "--config", config, "--out", out, *jobs)
    return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--evaluations", type=int, default=36_000)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    entrants = VARIANTS if options.tune else CONTENDERS
    runs = {
        name: [enter(options, name, settings, seed) for seed in range(options.seeds)]
        for name, settings in entrants.items()
    }
    for names in [list(entrants)] if options.tune else COMPARISONS:
        folders = [run for name in names for run in runs[name]]
        command = [sys.executable, "-m", "arcfast", "compare", *folders, "--pool-seeds"]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
