from collections.abc import Callable, Iterable, Mapping, Sequence
from types import CodeType
from typing import Any, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import NDArray

_Array: TypeAlias = NDArray[np.integer[Any] | np.bool_]
_GridLike: TypeAlias = _Array | Sequence[Sequence[int]]
_Grids: TypeAlias = _Array | Iterable[_GridLike]
_Turns: TypeAlias = _Array | Sequence[SupportsIndex] | None
_Palettes: TypeAlias = _Array | Sequence[_Array | Sequence[int]] | None
# In a union, marks a result that may be None without making every caller check, as typeshed does.
_MaybeNone: TypeAlias = Any
_Parameter: TypeAlias = tuple[str, str, str | None, tuple[str, ...]]

MAX_SIDE: int
VECTOR_BYTES: int
OPERATIONS: tuple[tuple[str, Callable[..., Any], list[_Parameter], str, float, str, bool], ...]
OPERATORS: dict[str, list[str]]

@final
class Object:
    @property
    def mask(self) -> NDArray[np.bool_]: ...
    @property
    def box(self) -> tuple[int, int, int, int]: ...
    @property
    def color(self) -> int: ...
    @property
    def size(self) -> int: ...

@final
class Objects(Sequence[Object]):
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> Object: ...
    @overload
    def __getitem__(self, index: slice) -> Objects: ...

def apply_batch(
    operation: Callable[..., Any],
    grids: _Grids,
    /,
    *args: Any,
    threads: int | None = None,
    **kwargs: Any,
) -> Any: ...
def fitness(predicted: _GridLike, target: _GridLike) -> float: ...
def fitness_parts(predicted: _GridLike, target: _GridLike) -> tuple[float, float, float]: ...
def fitness_batch(
    predictions: _Grids, target: _GridLike, threads: int | None = None
) -> NDArray[np.float64]: ...
def fitness_parts_batch(
    predictions: _Grids, target: _GridLike, threads: int | None = None
) -> NDArray[np.float64]: ...
def label(
    grid: _GridLike, connectivity: int = 4, background: SupportsIndex | None = 0
) -> tuple[NDArray[np.int32], int]: ...
@overload
def label_batch(
    grids: _Array,
    connectivity: int = 4,
    background: SupportsIndex | None = 0,
    threads: int | None = None,
) -> tuple[NDArray[np.int32], NDArray[np.int64]]: ...
@overload
def label_batch(
    grids: Sequence[_GridLike],
    connectivity: int = 4,
    background: SupportsIndex | None = 0,
    threads: int | None = None,
) -> tuple[list[NDArray[np.int32]], NDArray[np.int64]]: ...
@overload
def augment_batch(
    stack: _Array, turns: _Turns = None, palettes: _Palettes = None, threads: int | None = None
) -> NDArray[Any]: ...
@overload
def augment_batch(
    stack: Sequence[_GridLike],
    turns: _Turns = None,
    palettes: _Palettes = None,
    threads: int | None = None,
) -> list[NDArray[Any]]: ...
def pad_batch(
    grids: _Grids,
    height: SupportsIndex = 30,
    width: SupportsIndex = 30,
    fill: SupportsIndex = 10,
    turns: _Turns = None,
    palettes: _Palettes = None,
    threads: int | None = None,
) -> NDArray[Any]: ...
def search(
    inputs: _Grids,
    outputs: _Grids,
    tests: _Grids,
    starts: Iterable[Iterable[_GridLike | None]],
    work: int,
    seconds: float,
    without: set[str],
    traced: bool = False,
    first_step: Program | None = None,
) -> dict[str, Any]: ...

class Program:
    @property
    def source(self) -> str: ...
    @property
    def cost(self) -> float: ...
    @property
    def operation(self) -> str | None: ...
    @property
    def arguments(self) -> tuple[Any, ...]: ...
    def run(self, grid: _GridLike) -> NDArray[np.uint8] | _MaybeNone: ...
    def steps(self, grid: _GridLike) -> dict[str, Any]: ...
    @staticmethod
    def call(name: str, /, *arguments: object, **keywords: object) -> Program: ...

def run_programs(
    programs: Iterable[Program], grids: _Grids, threads: int | None = None
) -> list[list[NDArray[np.uint8] | _MaybeNone]]: ...
def score_programs(
    programs: Iterable[Program],
    examples: Iterable[tuple[_GridLike, _GridLike] | Mapping[str, _GridLike]],
    threads: int | None = None,
) -> NDArray[np.float64]: ...

class Breeder:
    def __init__(
        self,
        inputs: _Grids,
        targets: _Grids,
        tests: _Grids,
        dimension: float,
        color: float,
        pixel: float,
        bit_penalty: float,
    ) -> None: ...
    def breed(
        self,
        parent: Program | None,
        donors: Sequence[Program],
        cross_percent: int,
        edits: int,
        role: str | None,
        size: int,
        seed: int,
    ) -> tuple[Program, int] | None: ...

def embed_behaviours(
    behaviours: Sequence[Sequence[_GridLike | None]], dimensions: int
) -> NDArray[np.float32]: ...
def lift_grids(text: str, max_side: int) -> tuple[str, list[Any]]: ...
def confinement_obstacle() -> str | None: ...
def serve_forks(
    channel: int, caller: int, memory: int, stack: int, cpu_seconds: int, pipe_bytes: int, /
) -> tuple[int, int] | None: ...
def fix_addresses(fixed: bool, /) -> bool: ...
def zero_new_arrays() -> None: ...
def number_of(thing: object, /) -> int: ...
def restart_numbers() -> None: ...
def number_instances(made: type, /) -> type: ...
def number_definitions(namespace: dict[str, Any], /) -> None: ...
def watch(dicts: list[dict[str, Any]], /) -> None: ...
def watched_changed() -> bool: ...
def release_free_memory() -> None: ...
def linger(file: int, microseconds: int, /) -> bool: ...
def names_in(code: CodeType, /) -> tuple[set[str], list[str]]: ...
def grid_record(result: object, started: int, /) -> bytes | None: ...
def read_grids(data: bytes, at: int, outcome: type, outcomes: list[Any], /) -> int: ...
