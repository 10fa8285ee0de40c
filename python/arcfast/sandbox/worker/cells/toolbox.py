"""The functions that an interpreter starts with. Their docstrings are `help`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcfast import _core, dsl
from arcfast import search as native
from arcfast.sandbox.allowed import DSL_NAMES, IMPORTABLE_TEXT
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
from arcfast.sandbox.worker.cells.arguments import (
    Example,
    as_table,
    grid_argument,
    grids_in,
    pair_argument,
)
from arcfast.sandbox.worker.cells.descriptions import print_description
from arcfast.sandbox.worker.cells.history import history
from arcfast.sandbox.worker.cells.replay_log import replay_log
from arcfast.sandbox.worker.cells.search_answer import SearchAnswer
from arcfast.sandbox.worker.cells.standalone import Unwritable, standalone
from arcfast.sandbox.worker.channel import Channel
from arcfast.sandbox.worker.results import ContractError, as_grid, error_record, grid_record
from arcfast.tasks import Grid

# A model pays for every line that it reads.
_LISTED_FAILURES = 6
_LISTED_CELLS = 30
_MOST_ANSWERS = 5  # a model prints them all, and later ones are coincidences
_LEAST_PROBABILITY = 0.01  # below it, a miss that is not the best answer is a coincidence too
_SEARCH_SHARE = 0.8  # of the cell's remaining time, so that the cell can still use the answers

Function = Callable[[Any], Any]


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
            print("Importable:", IMPORTABLE_TEXT)
        if name is None or name is dsl or (isinstance(name, str) and name == "dsl"):
            print("Operations, also in dsl:", ", ".join(DSL_NAMES))
        else:
            print_description(name)

    def show(self, *grids: Any, **named: Any) -> None:
        """Prints grids with row and column numbers, and draws them. It takes masks, lists of
        grids, examples and objects too, and strings as captions."""
        for caption, value in (*(("", value) for value in grids), *named.items()):
            if isinstance(value, str):
                print(value)
                continue
            for title, grid in grids_in(value, caption):
                print(f"{title} {grid.shape[0]}x{grid.shape[1]}".lstrip())
                print(grid_text(grid))
                self._draw(grid)

    def check(self, function: Function) -> bool:
        """Runs a function on the examples and reports the wrong cells. True if all are right."""
        outputs = _outputs(function, self._inputs)
        wrong = [
            (f"examples[{index}]", got, wanted)
            for index, (got, (_, wanted)) in enumerate(zip(outputs, self._examples, strict=False))
            if not np.array_equal(got, wanted)
        ]
        print(f"{len(self._examples) - len(wrong)} of {len(self._examples)} examples are right.")
        listed = [
            (place, got if isinstance(got, str) else _difference(got, wanted))
            for place, got, wanted in wrong[:_LISTED_FAILURES]
        ]
        _print_failures(listed + self._test_failures(outputs)[:_LISTED_FAILURES])
        return not wrong

    def search(
        self,
        examples: Iterable[Sequence[Any]] | None = None,
        test_inputs: Iterable[Any] | None = None,
        start: Function | Iterable[Function] = (),
    ) -> list[SearchAnswer]:
        """Searches the DSL for programs that turn each input into its output, on any pairs; by
        default the task's. Gives functions, best first, each with .source, .fits (it reproduces
        every pair) and .probability. `start` takes your functions, which the search may finish or
        use as a part."""
        given = self._examples if examples is None else examples
        pairs = [pair_argument(pair, f"examples[{n}]") for n, pair in enumerate(given)]
        if not pairs:
            raise ValueError("search needs at least one (input, output) pair")
        if test_inputs is None:
            test_inputs = self._tests if examples is None else ()
        tests = [grid_argument(grid, f"test_inputs[{n}]") for n, grid in enumerate(test_inputs)]
        tests = tests or [pairs[0][0]]  # the search needs one
        starts, unwritten = _as_starts(start, [*(pair[0] for pair in pairs), *tests])

        def run() -> list[tuple[str, bool, float]]:
            with self._search_permit() as left:
                seconds = max(0.0, left) * _SEARCH_SHARE
                work, without = self._most_work, self._without
                result = native.search(pairs, tests, work, seconds, without, starts)
            self.work += result.work
            best, *rest = ((a.source, _fits(a.grids, pairs), a.probability) for a in result.answers)
            kept = [(text, fits, p) for text, fits, p in rest if fits or p >= _LEAST_PROBABILITY]
            return [best, *kept][:_MOST_ANSWERS]

        answers = replay_log.once("search", run)
        return [
            SearchAnswer(source, fits, probability, unwritten)
            for source, fits, probability in answers
        ]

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
            _print_failures(self._test_failures(outputs)[:_LISTED_FAILURES])
        else:
            outputs = [*["no program"] * count, *self._as_answers(answer)]
            print(f"Submitted as attempt {attempt}.")
        if not replay_log.replaying:
            records = (
                error_record(ContractError(each), "")
                if isinstance(each, str)
                else grid_record(each, 0)
                for each in outputs
            )
            self._channel.send(note(SUBMISSION, f"{int(attempt)}{source}"))
            for record in records:
                self._channel.send(record)

    @property
    def _inputs(self) -> list[NDArray[np.int64]]:
        return [*(example.input for example in self._examples), *self._tests]

    @contextmanager
    def _search_permit(self) -> Iterator[float]:
        """Gives the seconds that the cell has left by then."""
        self._channel.send(note(SEARCH))
        self._channel.wake_caller()
        try:
            yield self._channel.receive()[0]
        finally:
            _core.release_free_memory()
            self._channel.send(note(SEARCHED))
            self._channel.wake_caller()

    def _as_answers(self, answer: Any) -> list[Grid]:
        grids = [answer] if as_table(answer) is not None else answer
        if not isinstance(grids, list | tuple | np.ndarray) or len(grids) != len(self._tests):
            raise ValueError(
                f"submit takes a function, or a list of {len(self._tests)} grids: one for each "
                "test input"
            )
        return [
            grid_argument(grid, f"the grid for test_inputs[{n}]") for n, grid in enumerate(grids)
        ]

    def _draw(self, grid: NDArray[Any]) -> None:
        if self._pictures < MOST_PICTURES and not replay_log.replaying:
            with suppress(ContractError):  # labels and measures have no colours
                self._channel.send(note(PICTURE) + grid_record(grid, 0))
                self._pictures += 1

    def _test_failures(self, outputs: Sequence[Grid | str]) -> list[tuple[str, str]]:
        tests = enumerate(outputs[len(self._examples) :])
        return [(f"test_inputs[{n}]", got) for n, got in tests if isinstance(got, str)]


def _print_failures(failures: Iterable[tuple[str, str]]) -> None:
    """Each place and what went wrong there. Places with the same failure share a line."""
    places: dict[str, list[str]] = {}
    for place, failure in failures:
        places.setdefault(failure, []).append(place)
    for failure, where in places.items():
        print(f"{', '.join(where)}: {failure}")


def _outputs(function: Function, inputs: Iterable[NDArray[Any]]) -> list[Grid | str]:
    """Its grid for each input, as a program's would be checked, or else the error."""
    if not callable(function):
        raise TypeError(
            f"this needs a function from a grid to a grid, not {type(function).__name__}"
        )
    outputs: list[Grid | str] = []
    for grid in inputs:
        try:
            outputs.append(as_grid(function(grid.astype(np.int64))))
        except MemoryError:
            raise
        except Exception as error:
            outputs.append(history.explain(error))
    return outputs


def _as_starts(
    given: Function | Iterable[Function], inputs: Sequence[Grid]
) -> tuple[list[native.Start], dict[str, Function]]:
    """Also gives the functions that have no source, by the names that their starts call them."""
    starts, unwritten = [], {}
    for index, function in enumerate([given] if callable(given) else given):
        outputs = [None if isinstance(o, str) else o for o in _outputs(function, inputs)]
        try:
            source = standalone(function)
        except Unwritable:
            unwritten[f"start{index}"] = function
            source = f"def transform(grid):\n    return start{index}(grid)\n"
        starts.append(native.Start(source, outputs))
    return starts, unwritten


def _fits(grids: Sequence[Grid | None], pairs: Sequence[tuple[Grid, Grid]]) -> bool:
    both = zip(grids, pairs, strict=False)
    return all(got is not None and np.array_equal(got, wanted) for got, (_, wanted) in both)


def _difference(got: Grid, wanted: NDArray[np.int64]) -> str:
    if got.shape != wanted.shape:
        return "the result is {}x{}, but should be {}x{}".format(*got.shape, *wanted.shape)
    wrong = np.argwhere(got != wanted).tolist()
    listed = (f"({r},{c}) {got[r, c]}>{wanted[r, c]}" for r, c in wrong[:_LISTED_CELLS])
    more = ", ..." * (len(wrong) > _LISTED_CELLS)
    count = f"{len(wrong)} wrong cell{'s' * (len(wrong) > 1)}"
    return f"{count}, as (row,column) yours>right: {', '.join(listed)}{more}"
