"""In the worker: the functions that an interpreter starts with. Their docstrings are `help`."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcfast import _core, dsl
from arcfast import search as native
from arcfast.operations import OPERATIONS
from arcfast.sandbox.allowed import DSL_NAMES, IMPORTABLE
from arcfast.sandbox.channel import Channel
from arcfast.sandbox.found import Found
from arcfast.sandbox.history import history
from arcfast.sandbox.namespace import BUILTINS, NAMESPACE
from arcfast.sandbox.pictures import grid_text
from arcfast.sandbox.records import (
    ATTEMPTS,
    MOST_PICTURES,
    PICTURE,
    SEARCH,
    SEARCHED,
    SUBMISSION,
    note,
)
from arcfast.sandbox.results import Invalid, checked, error_record, grid_record
from arcfast.sandbox.standalone import Unwritable, standalone
from arcfast.sandbox.tape import tape
from arcfast.tasks import MAX_SIDE, Grid

_FAILURES_TOLD = 6
_WRONG_CELLS_TOLD = 30
_MOST_ANSWERS = 5  # a model prints them all, and later ones are coincidences
_LEAST_PROBABILITY = 0.01  # below it, a miss that is not the best answer is a coincidence too
_SEARCH_SHARE = 0.8  # of the cell's remaining time, so that the cell can still use the answers

Function = Callable[[Any], Any]


class _Pair(NamedTuple):
    input: NDArray[np.int64]
    output: NDArray[np.int64]


class Example(_Pair):
    """Also indexed by "input" and "output", as in a task's file."""

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key) if isinstance(key, str) else super().__getitem__(key)


class Toolbox:
    def __init__(
        self,
        channel: Channel,
        examples: Sequence[Example],
        test_inputs: Sequence[NDArray[np.int64]],
        work: int,
        without: Sequence[str],
    ) -> None:
        self._channel, self._examples, self._tests = channel, examples, test_inputs
        self._most_work, self._without = work, without
        self.begin()

    def begin(self) -> None:
        """Starts a cell."""
        self._pictures, self.work = 0, 0

    def names(self) -> dict[str, Any]:
        tools = (self.help, self.show, self.check, self.search, self.submit)
        given = {"examples": list(self._examples), "test_inputs": list(self._tests)}
        return given | {tool.__name__: tool for tool in tools}

    def help(self, name: object = None) -> None:
        """Describes a function or an operation, with all its choices. Alone, it lists the names."""
        if name is None:
            print("Defined:", ", ".join([*self.names(), "np", "dsl"]))
            print("Importable:", ", ".join(m for m in IMPORTABLE if not m.startswith("_")))
        if name is None or name is dsl or (isinstance(name, str) and name == "dsl"):
            return print("Operations, also in dsl:", ", ".join(DSL_NAMES))
        thing: Any = _look_up(name) if isinstance(name, str) else name
        if operation := next((each for each in OPERATIONS if each.function is thing), None):
            print(operation.signature)
        else:
            with suppress(AttributeError, TypeError, ValueError):
                parameters = inspect.signature(thing).parameters.values()
                plain = (str(each.replace(annotation=each.empty)) for each in parameters)
                print(f"{thing.__name__}({', '.join(plain)})")
        print(inspect.getdoc(thing) or "It has no description.")
        kind = thing if isinstance(thing, type) else type(thing)
        if kind in (dsl.Object, dsl.Objects):
            print(*_attributes(kind), sep="\n")
        return None

    def show(self, *grids: Any, **named: Any) -> None:
        """Prints grids with row and column numbers, and draws them. It takes masks, lists of
        grids, examples and objects too, and strings as captions."""
        for caption, value in (*(("", value) for value in grids), *named.items()):
            if isinstance(value, str):
                print(value)
                continue
            for title, grid in _grids_in(value, caption):
                print(f"{title} {grid.shape[0]}x{grid.shape[1]}".lstrip())
                print(grid_text(grid))
                self._draw(grid)

    def check(self, function: Function) -> bool:
        """Runs a function on the examples and reports the wrong cells. True if all are right."""
        outputs = _outputs(function, self._inputs)
        faults = [
            (f"examples[{index}]", got, wanted)
            for index, (got, (_, wanted)) in enumerate(zip(outputs, self._examples, strict=False))
            if not np.array_equal(got, wanted)
        ]
        print(f"{len(self._examples) - len(faults)} of {len(self._examples)} examples are right.")
        told = [
            (place, got if isinstance(got, str) else _difference(got, wanted))
            for place, got, wanted in faults[:_FAILURES_TOLD]
        ]
        _tell(told + self._test_failures(outputs)[:_FAILURES_TOLD])
        return not faults

    def search(
        self,
        examples: Iterable[Sequence[Any]] | None = None,
        test_inputs: Iterable[Any] | None = None,
        start: Function | Iterable[Function] = (),
    ) -> list[Found]:
        """Searches the DSL for programs that turn each input into its output, on any pairs; by
        default the task's. Gives functions, best first, each with .source, .fits (it reproduces
        every pair) and .probability. `start` takes your functions, which the search may finish or
        use as a part."""
        given = self._examples if examples is None else examples
        pairs = [_as_pair(pair, f"examples[{n}]") for n, pair in enumerate(given)]
        if not pairs:
            raise ValueError("search needs at least one (input, output) pair")
        if test_inputs is None:
            test_inputs = self._tests if examples is None else ()
        tests = [_as_grid(grid, f"test_inputs[{n}]") for n, grid in enumerate(test_inputs)]
        tests = tests or [pairs[0][0]]  # the search needs one
        inputs, starts, unwritten = [*(pair[0] for pair in pairs), *tests], [], {}
        for index, function in enumerate([start] if callable(start) else start):
            outputs = [None if isinstance(o, str) else o for o in _outputs(function, inputs)]
            try:
                source = standalone(function)
            except Unwritable:
                unwritten[f"start{index}"] = function
                source = f"def transform(grid):\n    return start{index}(grid)\n"
            starts.append(native.Start(source, outputs))

        def run() -> list[tuple[str, bool, float]]:
            with self._turn_to_search() as left:
                seconds = max(0.0, left) * _SEARCH_SHARE
                found = native.search(pairs, tests, self._most_work, seconds, self._without, starts)
            self.work += found.work
            best, *rest = [(a.source, _fits(a.grids, pairs), a.probability) for a in found.answers]
            kept = [(text, fits, p) for text, fits, p in rest if fits or p >= _LEAST_PROBABILITY]
            return [best, *kept][:_MOST_ANSWERS]

        answers = tape.once("search", run)
        return [Found(source, fits, chance, unwritten) for source, fits, chance in answers]

    def submit(self, answer: Any, attempt: int = 1) -> None:
        """Gives your answer: a function, or a list with a grid for each test input. There are
        two attempts, 1 and 2. A later call replaces an earlier one."""
        if attempt not in ATTEMPTS:
            raise ValueError(f"attempt must be 1 or 2, not {attempt!r}")
        source, count = "", len(self._examples)
        if callable(answer):
            try:
                source = standalone(answer)
            except Unwritable as reason:
                print(f"The function cannot stand alone, as {reason}; its grids still count.")
            outputs = _outputs(answer, self._inputs)
            if self._tests and all(isinstance(output, str) for output in outputs[count:]):
                raise ValueError(f"nothing was submitted: on test_inputs[0], {outputs[count]}")
            pairs = zip(outputs, self._examples, strict=False)
            right = sum(np.array_equal(got, example.output) for got, example in pairs)
            print(f"Submitted as attempt {attempt}. {right} of {count} examples are right.")
            _tell(self._test_failures(outputs)[:_FAILURES_TOLD])
        else:
            outputs = [*["no program"] * count, *self._as_answers(answer)]
            print(f"Submitted as attempt {attempt}.")
        if not tape.replaying:
            records = (
                error_record(Invalid(each), "") if isinstance(each, str) else grid_record(each, 0)
                for each in outputs
            )
            self._channel.send(note(SUBMISSION, f"{int(attempt)}{source}"))
            for record in records:
                self._channel.send(record)

    @property
    def _inputs(self) -> list[NDArray[np.int64]]:
        return [*(example.input for example in self._examples), *self._tests]

    @contextmanager
    def _turn_to_search(self) -> Iterator[float]:
        """Gives the seconds that the cell has left by then."""
        self._channel.send(note(SEARCH))
        self._channel.ring()
        try:
            yield self._channel.receive()[0]
        finally:
            _core.release_free_memory()
            self._channel.send(note(SEARCHED))
            self._channel.ring()

    def _as_answers(self, answer: Any) -> list[Grid]:
        grids = [answer] if _as_table(answer) is not None else answer
        if not isinstance(grids, list | tuple | np.ndarray) or len(grids) != len(self._tests):
            raise ValueError(
                f"submit takes a function, or a list of {len(self._tests)} grids: one for each "
                "test input"
            )
        return [_as_grid(grid, f"the grid for test_inputs[{n}]") for n, grid in enumerate(grids)]

    def _draw(self, grid: NDArray[Any]) -> None:
        if self._pictures < MOST_PICTURES and not tape.replaying:
            with suppress(Invalid):  # labels and measures have no colours
                self._channel.send(note(PICTURE) + grid_record(grid, 0))
                self._pictures += 1

    def _test_failures(self, outputs: Sequence[Grid | str]) -> list[tuple[str, str]]:
        tests = enumerate(outputs[len(self._examples) :])
        return [(f"test_inputs[{n}]", got) for n, got in tests if isinstance(got, str)]


def _tell(failures: Iterable[tuple[str, str]]) -> None:
    """Each place and what went wrong there. Places with the same fault share a line."""
    places: dict[str, list[str]] = {}
    for place, fault in failures:
        places.setdefault(fault, []).append(place)
    for fault, where in places.items():
        print(f"{', '.join(where)}: {fault}")


def _attributes(kind: type) -> Iterator[str]:
    for name, attribute in vars(kind).items():
        if not name.startswith("_"):
            summary = (inspect.getdoc(attribute) or "").partition("\n")[0]
            yield f"  .{name}  {summary}".rstrip()


def _look_up(path: str) -> Any:
    """An operation comes before a variable that has taken its name."""
    first, *rest = path.split(".")
    scope = next((names for names in (BUILTINS, NAMESPACE, vars(dsl)) if first in names), None)
    if scope is None:
        raise NameError(f"there is no {first!r}; help() lists the names")
    thing = scope[first]
    for name in rest:
        thing = getattr(thing, name)
    return thing


def _outputs(function: Function, inputs: Iterable[NDArray[Any]]) -> list[Grid | str]:
    """Its grid for each input, as a program's would be checked, or else the error."""
    if not callable(function):
        raise TypeError(
            f"this needs a function from a grid to a grid, not {type(function).__name__}"
        )
    outputs: list[Grid | str] = []
    for grid in inputs:
        try:
            outputs.append(checked(function(grid.astype(np.int64))))
        except MemoryError:
            raise
        except Exception as error:
            outputs.append(history.explain(error))
    return outputs


def _as_grid(value: Any, place: str) -> Grid:
    try:
        return checked(value)
    except Invalid as reason:
        problem = str(reason).replace("transform returned", "it is").replace("the result", "it")
        raise ValueError(f"{place}: {problem}") from None


def _as_pair(pair: Any, place: str) -> tuple[Grid, Grid]:
    sides = (pair["input"], pair["output"]) if isinstance(pair, dict) else pair
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise ValueError(f"{place} must be an (input, output) pair")
    return _as_grid(sides[0], f"{place}'s input"), _as_grid(sides[1], f"{place}'s output")


def _fits(grids: Sequence[Grid | None], pairs: Sequence[tuple[Grid, Grid]]) -> bool:
    both = zip(grids, pairs, strict=False)
    return all(got is not None and np.array_equal(got, wanted) for got, (_, wanted) in both)


def _as_table(value: Any) -> NDArray[Any] | None:
    """The value as a 2-D array of numbers, if it is one."""
    with suppress(ValueError):
        if (array := np.asarray(value)).ndim == 2 and array.dtype.kind in "biuf":
            return array
    return None


def _grids_in(value: Any, title: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, Example):
        value = value._asdict()
    if isinstance(value, dsl.Object):
        yield title, value.mask
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _grids_in(item, f"{title} {key}".lstrip())
    elif not isinstance(value, dsl.Objects) and (table := _as_table(value)) is not None:
        if not table.size or max(table.shape) > MAX_SIDE:
            raise ValueError(f"show needs sides from 1 to {MAX_SIDE}, not the shape {table.shape}")
        yield title, table
    elif isinstance(value, list | tuple | dsl.Objects) or np.ndim(value):
        for index, item in enumerate(value):
            yield from _grids_in(item, f"{title}[{index}]")
    else:
        raise TypeError("show takes 2-D grids, or lists of them; use print for anything else")


def _difference(got: Grid, wanted: NDArray[np.int64]) -> str:
    if got.shape != wanted.shape:
        return "the result is {}x{}, but should be {}x{}".format(*got.shape, *wanted.shape)
    wrong = np.argwhere(got != wanted).tolist()
    told = (f"({r},{c}) {got[r, c]}>{wanted[r, c]}" for r, c in wrong[:_WRONG_CELLS_TOLD])
    more = ", ..." * (len(wrong) > _WRONG_CELLS_TOLD)
    count = f"{len(wrong)} wrong cell{'s' * (len(wrong) > 1)}"
    return f"{count}, as (row,column) yours>right: {', '.join(told)}{more}"
