"""Failures that are the user's to mend. The command line prints them without a traceback."""


class ArcfastError(Exception):
    """Work cannot go on; the message gives the cause and the remedy. Exit status 1."""


class InputError(ArcfastError, ValueError):
    """A file, argument or setting is wrong; the message says where. Exit status 2."""
