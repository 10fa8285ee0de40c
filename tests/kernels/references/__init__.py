"""Plain implementations of the table's operations, each a function of the operation's name.

Grids arrive as int64 arrays. A reference raises ValueError where the operation must.
"""

from tests.kernels.references import classic

MODULES = [classic]
REFERENCES = {
    name: function
    for module in MODULES
    for name, function in vars(module).items()
    if getattr(function, "__module__", None) == module.__name__ and not name.startswith("_")
}
