from pathlib import Path
from typing import Annotated

import typer

from arcfast.cli.options import JsonFlag, option


def compare(
    runs: Annotated[
        list[Path],
        typer.Argument(
            metavar="DIR DIR...", help="Runs or submissions; the first is the baseline."
        ),
    ],
    pool_seeds: Annotated[
        bool, typer.Option("--pool-seeds", help="Average the runs that differ only in --seed.")
    ] = False,
    truth: Annotated[str | None, option("TASKS", "The answers, if no run has them.")] = None,
    ids: Annotated[bool, typer.Option("--ids", help="Name the tasks won and lost.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Set runs, or other solvers' submissions, side by side on the tasks that they share.

    Differences are in points of score, with a paired 95% confidence interval.

    \b
    Example:
      arcfast compare sample-run swarm-run
      arcfast compare sample-seed* swarm-seed* --pool-seeds
    """
    if len(runs) < 2:
        raise typer.BadParameter("give at least two runs", param_hint="DIR")
    from arcfast.report.comparison.compare import compare_runs
    from arcfast.report.comparison.table import comparison_json, comparison_text

    comparison = compare_runs(runs, pool_seeds, truth)
    print(comparison_json(comparison) if as_json else comparison_text(comparison, ids))
