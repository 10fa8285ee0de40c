"""Decides whether a program may leave its worker to the next one. Seccomp confines it either way.

The check reads the compiled form of the syntax tree: building the tree as Python objects would
take longer than running most programs.
"""

import builtins
import dis
import inspect
import re
from collections.abc import Iterable
from types import CodeType

from arcfast import dsl
from arcfast.sandbox.allowed import SHARED_ATTRIBUTES, SHARED_BUILTINS, SHARED_MODULES


def _opcodes(names: str) -> set[int]:
    return {dis.opmap[name] for name in names.split() if name in dis.opmap}


def _any_of(opcodes: Iterable[int]) -> re.Pattern[bytes]:
    return re.compile(b"[%s]" % re.escape(bytes(code for code in opcodes if code < 256)))


def _flag_bits() -> dict[int, int]:
    """How many low bits of an instruction's argument are flags; it differs between Pythons."""
    probe = compile("first; import a; from b import c; d.e; f.g()", "", "exec")
    return {
        step.opcode: step.arg.bit_length() - probe.co_names.index(step.argval).bit_length()
        for step in dis.get_instructions(probe)
        if step.arg and step.opcode in {*_READS, _IMPORT}
    }


_VARIABLES = _opcodes("LOAD_NAME STORE_NAME DELETE_NAME LOAD_GLOBAL STORE_GLOBAL DELETE_GLOBAL")
_READS = _opcodes("LOAD_ATTR LOAD_METHOD IMPORT_FROM")
_IMPORT, _HANDLER = dis.opmap["IMPORT_NAME"], dis.opmap["PUSH_EXC_INFO"]
_CONSTANT = dis.opmap["LOAD_CONST"]
# Any instruction that uses a name for something but a variable, or makes or inspects a class.
_SUSPECTS = _any_of(set(dis.hasname) - _VARIABLES | _opcodes("LOAD_BUILD_CLASS MATCH_CLASS"))
_FLAG_BITS = _flag_bits()
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

_OTHER_BUILTINS = {"__builtins__"}.union(
    name
    for name, value in vars(builtins).items()
    if name not in SHARED_BUILTINS
    and not (isinstance(value, type) and issubclass(value, BaseException))
)


def may_share(code: CodeType) -> bool:
    """Whether the code, and all that it defines, uses only what cannot change shared state."""
    names, instructions = code.co_names, code.co_code
    opcodes = instructions[::2]
    if not _OTHER_BUILTINS.isdisjoint(names):
        return False
    if code.co_flags & _RESUMABLE and _HANDLER in opcodes:
        return False  # an abandoned generator's `finally` would run in a later program's time
    for match in _SUSPECTS.finditer(opcodes):
        at = match.start()
        opcode = opcodes[at]
        # An extended argument comes only with dozens of names in one function.
        if opcode not in _FLAG_BITS or opcodes[at - 1] == dis.EXTENDED_ARG:
            return False
        name = names[instructions[2 * at + 1] >> _FLAG_BITS[opcode]]
        if not (_may_import(code, name, at) if opcode == _IMPORT else name in SHARED_ATTRIBUTES):
            return False
    for constant in code.co_consts:
        if type(constant) is CodeType and not may_share(constant):
            return False
    return True


def _may_import(code: CodeType, module: str, at: int) -> bool:
    """`import *` binds names unseen, so it is shared only from the DSL."""
    constants = code.co_consts
    if module == dsl.__name__ or ("*",) not in constants:
        return module in SHARED_MODULES
    opcode, argument = code.co_code[2 * at - 2 : 2 * at]  # it loads the names to import
    star = len(constants) > 256 or (opcode == _CONSTANT and constants[argument] == ("*",))
    return module in SHARED_MODULES and not star
