"""The grid operations: one function for each row of the C++ table. See docs/dsl.md."""

from arcfast._core import OPERATIONS as _TABLE
from arcfast._core import Object as Object
from arcfast._core import Objects as Objects

_FUNCTIONS = {name: function for name, function, *_ in _TABLE}
globals().update(_FUNCTIONS)
__all__ = list(_FUNCTIONS)
