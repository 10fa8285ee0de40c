"""Numbers and names as people read them."""

from arcfast.text import printable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def one_line(name: str) -> str:
    """A name that can neither steer the terminal nor pose as another line of the output."""
    return printable(name).replace("\n", r"\n").replace("\t", r"\t")
