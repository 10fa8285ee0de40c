"""Writes what a model is shown. The words themselves are in `templates/`."""

from arcfast.solver.llm.prompts.rendering import (
    Twins,
    drawn_predictions,
    longest_prompt,
    pictures_of,
    question,
    shared,
)

__all__ = ["Twins", "drawn_predictions", "longest_prompt", "pictures_of", "question", "shared"]
