"""Writes what a model is shown. The words themselves are in `templates/`."""

from arcfast.solver.llm.prompts.rendering import (
    Duplicates,
    drawn_predictions,
    longest_prompt,
    pictures_of,
    question,
    shared,
)

__all__ = ["Duplicates", "drawn_predictions", "longest_prompt", "pictures_of", "question", "shared"]
