"""Decides whether a program may share a worker with others. Seccomp confines it either way.

The check reads the names in the compiled program: building its syntax tree as Python objects would
take longer than running most programs.
"""

import dis
from collections.abc import Iterable, Iterator
from types import CodeType

from arcfast.sandbox.allowed import RANDOM_NAMES, SPECIAL_NAMES, STATEFUL
from arcfast.sandbox.reach import hazards

_IMPORT, _MATCH_CLASS = dis.opmap["IMPORT_NAME"], dis.opmap["MATCH_CLASS"]
_PRELOADED = ("numpy", "arcfast.dsl")


class Usage:
    """The names that a program uses, and the modules that it imports."""

    def __init__(self, code: CodeType, source: str) -> None:
        self._modules = set(_PRELOADED)
        names: set[str] = set()
        # A pattern reads attributes without naming them, and `object()` hashes by its address.
        plain = "object()" not in source
        codes = [code]
        for each in codes:
            names.update(each.co_names)
            codes += [constant for constant in each.co_consts if type(constant) is CodeType]
            opcodes = each.co_code[::2]
            if _IMPORT in opcodes:
                self._modules.update(_imports(each, opcodes))
            if _MATCH_CLASS in opcodes:
                plain = False
        self.is_random = not RANDOM_NAMES.isdisjoint(names)
        self.may_share = plain and self.allows(names)

    def allows(self, names: Iterable[str]) -> bool:
        """Whether none of the names leads this program to state that would outlive it."""
        if not STATEFUL.isdisjoint(names):
            return False
        for module in self._modules:
            if not hazards(module).isdisjoint(names):
                return False
        return "__" not in "".join(names) or all(
            name in SPECIAL_NAMES for name in names if name[:2] == "__" == name[-2:]
        )


def _imports(code: CodeType, opcodes: bytes) -> Iterator[str]:
    arguments, at = code.co_code[1::2], -1
    while (at := opcodes.find(_IMPORT, at + 1)) >= 0:
        first = at
        while opcodes[first - 1] == dis.EXTENDED_ARG:
            first -= 1
        yield code.co_names[int.from_bytes(arguments[first : at + 1])]
