"""Times arcfast beside its peers and the hardware's limits. See docs/benchmarks.md."""

from importlib import import_module

from arcfast.bench.case import Case

# In the table's order. Each has `cases() -> Iterable[Case]`.
_MODULES = [
    "fitness",
    "augmenting",
    "labels",
    "classic",
    "swarm",
    "sandbox",
    "programs",
    "startup",
]


def all_cases() -> list[Case]:
    return [case for name in _MODULES for case in import_module(f"{__name__}.{name}").cases()]
