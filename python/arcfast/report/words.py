"""Numbers and names as people read them."""

from arcfast.text import printable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def one_line(name: str) -> str:
    """A name that can neither steer the terminal nor pose as another line of the output."""
    return printable(name).replace("\n", r"\n").replace("\t", r"\t")


def duration(seconds: float) -> str:
    if round(seconds, 1) < 60:
        return f"{seconds:.1f} s"
    hours, rest = divmod(round(seconds), 3600)
    return f"{hours} h {rest // 60} min" if hours else f"{rest // 60} min {rest % 60} s"


def dollars(amount: float) -> str:
    return f"${amount:,.{4 if 0 < amount < 0.01 else 2}f}"
