"""A program that `search` found, as a function."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcfast.joining import without_start
from arcfast.sandbox.worker.namespace import BUILTINS, MODULE


class SearchAnswer:
    """Call it on a grid. `source` is its Python, `fits` says whether it reproduces every example,
    and `probability` is the chance that its outputs on the test inputs are right."""

    def __init__(self, source: str, fits: bool, probability: float, starts: dict[str, Any]) -> None:
        self.source, self.fits, self.probability = source, fits, probability
        self._starts = starts  # those that have no source of their own, by the name in `source`

    def __call__(self, grid: ArrayLike) -> NDArray[np.int64]:
        return np.array(self._transform(np.array(grid, np.int64)), np.int64)

    def __repr__(self) -> str:
        shown = without_start(self.source).strip()  # which the model wrote, and which can be long
        return f"<fits={self.fits}, probability={self.probability:.2f}:\n{shown}\n>"

    @cached_property
    def _transform(self) -> Any:
        names = {"__name__": MODULE.__name__, "__builtins__": BUILTINS, **self._starts}
        exec(compile(self.source, "<search>", "exec", dont_inherit=True), names)
        return names["transform"]
