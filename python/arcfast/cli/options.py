"""Arguments that several commands share."""

from typing import Annotated

import typer

TASKS_HELP = (
    "A task file, a folder of them, a Kaggle challenges or solutions file, or arc1/train, "
    "arc1/eval, arc2/train or arc2/eval. Add :ID,ID to pick tasks."
)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
