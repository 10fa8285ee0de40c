"""Decides whether a program may share a worker with others. Seccomp confines it either way.

The check reads the names in the compiled program: building its syntax tree as Python objects would
take longer than running most programs.
"""

import re
import unicodedata
from types import CodeType

from arcfast import _core
from arcfast.sandbox.allowed import REFLECTIVE, SPECIAL_NAMES
from arcfast.sandbox.worker.programs.hazards import hazardous_names

_PATTERN = "<pattern>"  # among the names of a program that matches on classes
_SPECIAL = re.compile(r"(?<!\S)__\S+__(?!\S)")
_ATTRIBUTE = re.compile(r"\.(?<!\bself\.)(?<!\bother\.)[\s\\]*(\w+)")
_IMPORTED = re.compile(r"from\s[\w\s.]+?\simport\b\s*(\([^)]*|(?:\\\n|.)*)")
_STAR = re.compile(r"import(?<!arcfast\.dsl import)[\s\\]*\*")


class StaticCheck:
    """The names that a program uses, and whether they let it share a worker."""

    __slots__ = ("_modules", "may_share", "names")

    def __init__(self, code: CodeType, source: str) -> None:
        self.names, modules = _core.names_in(code)
        self._modules = tuple(modules)
        if _PATTERN in self.names:
            self.may_share = self.allows(set(_words(source)))
        else:
            self.may_share = self.allows(self.names) or self._allows_by_text(source)

    def allows(self, names: set[str]) -> bool:
        """Whether none of the names leads this program to state that would outlive it."""
        return hazardous_names(self._modules).isdisjoint(names) and _are_plain(names)

    def _allows_by_text(self, source: str) -> bool:
        """A closer look: a module's name is harmless as a variable, or as a field of `self`."""
        text = unicodedata.normalize("NFKC", source)
        if _STAR.search(text) or not _are_plain(self.names - {"__dict__"}):
            return False
        imported = _words(" ".join(_IMPORTED.findall(text)))
        return self.allows(self.names.intersection([*_ATTRIBUTE.findall(text), *imported]))


def _are_plain(names: set[str]) -> bool:
    if not REFLECTIVE.isdisjoint(names):
        return False
    text = " ".join(names - SPECIAL_NAMES)
    return "__" not in text or not _SPECIAL.search(text)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)
