import math
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from arcfast.cli.options import (
    TASKS_HELP,
    BaseUrl,
    Config,
    Embedder,
    JsonFlag,
    Model,
    Price,
    ProfileFlag,
    option,
    parse_price,
)
from arcfast.errors import ArcfastError

STRATEGIES = "auto (the default), search, repl, swarm, evolve, agents, ensemble, single or sample."
START_HELP = "A program to start from on every task, or a folder of ID.py files. May be repeated."


def solve(
    tasks: Annotated[list[str], typer.Argument(metavar="TASKS", help=TASKS_HELP)],
    out: Annotated[Path | None, option("DIR", "By default, a folder in ./arcfast-runs.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start a new folder.")] = False,
    limit: Annotated[int | None, option("N", "Only the first N tasks.", least=1)] = None,
    seed: Annotated[int | None, option("N", "Seed of every random choice.")] = None,
    jobs: Annotated[
        int | None, option("N", "Tasks at once; by default, every core.", least=1)
    ] = None,
    cluster: Annotated[
        str | None, option("ADDRESS", "A Dask scheduler to do the CPU work.")
    ] = None,
    strategy: Annotated[str | None, option("NAME", STRATEGIES)] = None,
    start: Annotated[list[Path] | None, option("PATH", START_HELP)] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    embedder: Embedder = None,
    config: Config = None,
    seconds: Annotated[
        float | None, typer.Option("--time", metavar="SECONDS", help="Time for each task.")
    ] = None,
    deadline: Annotated[str | None, option("DURATION", "Time for the run: 90s, 1h30m.")] = None,
    max_calls: Annotated[int | None, option("N", "Model calls for each task.")] = None,
    max_cost: Annotated[float | None, option("USD", "For the run; 5 for hosted models.")] = None,
    price: Price = None,
    profile: ProfileFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Solve tasks, and write a submission, programs and a report.

    Repeating a command resumes its run, and raising a limit continues it.

    \b
    Example:
      arcfast solve arc1/train --limit 20
      arcfast solve challenges.json --out run --deadline 2h
      arcfast solve task.json --model ollama:qwen3-coder:30b
    """
    started = time.monotonic()
    from arcfast.runs.scheduling.deadline import Deadline, parse_duration
    from arcfast.runs.workers.executors import ProfiledWorkers, open_workers

    duration = None if deadline is None else parse_duration(deadline)
    with open_workers(jobs, cluster) as workers:  # first, so that a worker loads while we do
        from arcfast.cli import progress
        from arcfast.report.ending import report_and_summarize, write_quick_report
        from arcfast.report.html.document import write_notice
        from arcfast.runs.run import open_run
        from arcfast.runs.scheduling.coordinator import Coordinator
        from arcfast.runs.scheduling.drivers import choose_driver
        from arcfast.runs.starts import Starts
        from arcfast.runs.storage.naming import choose_folder
        from arcfast.solver import load_settings
        from arcfast.tasks import load_tasks

        settings = load_settings(
            config,
            strategy=strategy,
            seed=seed,
            model=model,
            base_url=base_url,
            embedder=embedder,
            time=seconds,
            max_calls=max_calls,
            max_cost=max_cost,
            price=parse_price(price),
        )
        chosen = load_tasks(*tasks)[:limit]
        starts = Starts(start or (), [task.id for task in chosen])
        for place in starts.unused:
            progress.say(
                f"warning: no file in {place} is named after one of these tasks, as ID.py; "
                "to offer a program on every task, give --start the file itself"
            )
        settings = settings.with_starts(starts.digest)
        folder = choose_folder(tasks, settings, out, fresh, chosen)
        with open_run(folder, chosen, settings, tasks) as run, ExitStack() as stack:
            if profile:
                from arcfast.report.profiling.profile import profiling

                stack.enter_context(profiling(folder / "trace.json", keep=folder / "slowest"))
                workers = ProfiledWorkers(workers)
            driver = choose_driver(run, workers, jobs, starts)
            progress.announce(run, driver.models)
            coordinator = Coordinator(run, driver, Deadline.after(started, duration, len(chosen)))
            write_notice(folder)
            try:
                with progress.live_progress(run.tally, driver.models) as watch:
                    coordinator.finish(watch)
            except (KeyboardInterrupt, ArcfastError) as cause:
                if isinstance(cause, KeyboardInterrupt):
                    progress.say(f"Interrupted; the same command resumes the run in {folder}")
                write_quick_report(run)
                raise
            progress.explain_unfinished(run, driver.models)
    only = chosen[0].id if len(chosen) == 1 else None
    print(report_and_summarize(folder, only, started + (duration or math.inf), as_json))
    raise typer.Exit(1 if run.tally.unfinished else 0)
