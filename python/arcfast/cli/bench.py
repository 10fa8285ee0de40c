import json
from typing import Annotated

import typer

from arcfast.cli.options import JsonFlag
from arcfast.errors import InputError


def bench(
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="Every case whose name has this text.")
    ] = "",
    everything: Annotated[
        bool, typer.Option("--all", help="Every case, with more sizes, dtypes and layouts.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Time arcfast beside its peers and this machine's limits.

    Checks that their results agree, and prints a Markdown table of the main cases.
    That takes about half a minute, and --all takes a few minutes.

    \b
    Example:
      arcfast bench --only fitness
    """
    from dataclasses import asdict

    from arcfast.bench import all_cases, table, timing

    cases = [case for case in all_cases() if only.lower() in case.name.lower()]
    if not (only or everything):
        cases = [case for case in cases if case.main]
    if not cases:
        raise InputError(f"no benchmark has {only!r} in its name")
    measurements = map(timing.measure, cases)
    if as_json:
        print(json.dumps({"machine": table.machine(), "cases": list(map(asdict, measurements))}))
        return
    print(", ".join(f"{name} {value}" for name, value in table.machine().items()), end="\n\n")
    for line in table.lines(measurements):
        print(line, flush=True)
