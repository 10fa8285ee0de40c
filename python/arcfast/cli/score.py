import json
from typing import Annotated

import typer

from arcfast.cli.options import TASKS_HELP, JsonFlag


def score(
    submission: Annotated[str, typer.Argument(help="A run's folder, or any solver's submission.")],
    truth: Annotated[str, typer.Argument(help=TASKS_HELP)],
    as_json: JsonFlag = False,
) -> None:
    """Score a submission against the known answers.

    An output is right if either attempt equals it. A task missing from the submission scores zero.

    \b
    Example:
      arcfast score my-run/submission.json arc1/train
    """
    from arcfast.tasks import load_answers, load_submission, score_submission

    scores = score_submission(load_submission(submission), load_answers(truth))
    if as_json:
        totals = ("score", "outputs", "tasks")
        counts = ("right_outputs", "output_count", "right_tasks", "task_count")
        print(json.dumps({name: getattr(scores, name) for name in totals + counts}))
    else:
        print(f"score    {scores.score:7.2%}  mean of per-task fractions")
        print(f"outputs  {scores.outputs:7.2%}  {scores.right_outputs} of {scores.output_count}")
        print(f"tasks    {scores.tasks:7.2%}  {scores.right_tasks} of {scores.task_count}")
