"""What programs may import, and what is known of the state that those modules keep."""

import numpy as np

from arcfast import dsl


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DSL_NAMES: list[str] = vars(dsl)["__all__"]

# Their public functions leave nothing behind, but for those in STATEFUL. NumPy's settings for
# errors and printing are in a context, which each task gets anew, as it does the random seeds.
_STATELESS_AND_OFFERED = _words("""
    __future__ array bisect cmath collections collections.abc copy dataclasses enum fractions
    functools heapq itertools json math operator queue random re statistics string textwrap typing
    numpy numpy.typing scipy.ndimage arcfast.dsl
""")
STATELESS_MODULES = _STATELESS_AND_OFFERED | _words("""
    abc numbers numpy.char numpy.dtypes numpy.exceptions numpy.fft numpy.lib.stride_tricks
    numpy.linalg numpy.ma numpy.random numpy.rec numpy.strings
""")
IMPORTABLE = tuple(sorted(_STATELESS_AND_OFFERED | {"decimal"}))
IMPORTABLE_TEXT = ", ".join(name for name in IMPORTABLE if not name.startswith("_"))

# Of any other module, a program that shares a worker may use only these.
HARMLESS = {
    "arcfast": _words("dsl"),
    "contextlib": _words("contextmanager nullcontext suppress"),
    "decimal": _words("Decimal"),
    "io": _words("BytesIO StringIO"),
    "numpy.lib": _words("format stride_tricks test"),
    "scipy": _words("ndimage"),
    "sys": _words("exit float_info getrecursionlimit maxsize setrecursionlimit stderr stdout"),
    "time": _words("monotonic perf_counter process_time sleep time"),
    "traceback": _words("format_exc print_exc"),
    "types": _words("MappingProxyType SimpleNamespace"),
    "warnings": _words("filterwarnings simplefilter warn"),  # its filters are reset
}

# Attributes that change a setting, or lead to raw memory, a frame or `eval`.
STATEFUL = _words("""
    as_strided ctypes set_bit_generator show_config
    ag_frame cr_frame gi_frame tb_frame
    get_type_hints ForwardRef
""") | _words("set_printoptions" if np.__version__.startswith("2.0.") else "")
REFLECTIVE = _words("breakpoint eval exec help")

# Special names that lead to no namespace, frame or code, and run nothing after the program's end.
_OPERATORS = "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor"
SPECIAL_NAMES = frozenset(
    f"__{name}__"
    for name in _words("""
        abs all annotate annotate_func annotations array bool call class classcell classdictcell
        conditional_annotations contains copy deepcopy delitem doc enter eq exit firstlineno float
        format future ge getattr getitem gt hash index init int invert iter le len lt match_args
        members missing module name ne neg new next post_init qualname repr reversed setattr
        setitem slots static_attributes str
    """).union(side + name for name in _OPERATORS.split() for side in ("", "r", "i"))
)

# Names that lead to the global random generators.
RANDOM_NAMES = _words("random numpy.random samples")
