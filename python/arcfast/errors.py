"""Failures that are the user's to mend. The command line prints them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class ArcfastError(Exception):
    """Work cannot go on; the message gives the cause and the remedy. Exit status 1."""


class InputError(ArcfastError, ValueError):
    """A file, argument or setting is wrong; the message says where. Exit status 2."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Puts `place` in front of the message of an InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
