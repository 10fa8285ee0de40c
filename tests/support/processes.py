"""Looks at the processes that a test started."""

from contextlib import suppress
from pathlib import Path


def descendants(pid):
    """Each parent comes before its children."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def state(pid):
    """R while running, S while asleep; None once it has ended."""
    with suppress(OSError):
        letter = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        return None if letter in "ZX" else letter
    return None
