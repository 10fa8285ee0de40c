"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

TASKS_HELP = (
    "A file of tasks (JSON or JSON Lines, gzipped or not), a folder of them, - for standard input, "
    "or arc1/train, arc1/eval, arc2/train or arc2/eval. Add :ID,ID to pick tasks."
)
MODELS = "ollama:NAME, anthropic:NAME or openai:NAME. Without one, nothing touches the network."


def option(metavar: str, description: str, least: int | None = None) -> object:
    return typer.Option(metavar=metavar, help=description, show_default=False, min=least)


JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ProfileFlag = Annotated[
    bool, typer.Option("--profile", help="Show where the time went, and write a Perfetto trace.")
]
Model = Annotated[str | None, option("PROVIDER:NAME", MODELS)]
BaseUrl = Annotated[str | None, option("URL", "The model's server.")]
Embedder = Annotated[str | None, option("NAME", "behaviour or ollama:NAME.")]
Config = Annotated[Path | None, option("FILE.toml", "Settings; options override them.")]
Price = Annotated[str | None, option("IN,OUT", "Dollars per million tokens.")]


def parse_price(price: str | None) -> tuple[float, float] | None:
    if price is None:
        return None
    try:
        read, written = map(float, price.split(","))
    except ValueError:
        raise typer.BadParameter(
            "expected two numbers, such as 2,10", param_hint="--price"
        ) from None
    return read, written
