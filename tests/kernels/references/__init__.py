"""Plain implementations of the table's operations, each a function of the operation's name.

Grids arrive as int64 arrays, with -1 for nothing, and the search's masks as bools. A reference
raises ValueError where the operation must. Every public function of every module here is a
reference, bar those of `geometry` and `things`, which the others share.
"""

import importlib
import pkgutil

MODULES = [
    importlib.import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
    if module.name not in ("geometry", "things")
]
REFERENCES = {
    name: function
    for module in MODULES
    for name, function in vars(module).items()
    if getattr(function, "__module__", None) == module.__name__ and not name.startswith("_")
}
