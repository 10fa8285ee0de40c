"""Which of a task's candidates its page shows, when there is no room for all."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter

from arcfast.runs.storage.records import CandidateRow
from arcfast.solver.candidate import Merit


class Lineage:
    """A task's candidates and their parents, from their rows alone."""

    def __init__(self, rows: Sequence[CandidateRow]) -> None:
        self.rows = {row.id: row for row in rows}
        self.improvements: list[CandidateRow] = []  # each was the fittest when it was found
        for row in sorted(rows, key=attrgetter("seconds")):
            if not self.improvements or row.fitness > self.improvements[-1].fitness:
                self.improvements.append(row)

    def by_interest(self, chosen: Iterable[int | None]) -> list[int]:
        """Those that the solver chose, the improvements, the ancestors of both, then the rest."""
        first = [number for number in chosen if number is not None and number in self.rows]
        first += [row.id for row in reversed(self.improvements)]
        rest = sorted(self.rows, key=lambda number: _merit(self.rows[number]), reverse=True)
        return list(dict.fromkeys(chain(first, self._ancestors(first), rest)))

    def links(self, number: int, shown: Collection[int]) -> list[tuple[int, int]]:
        """For each parent, the nearest shown candidate of its line and the generations skipped."""
        links: dict[int, int] = {}
        for parent in self.parents(number):
            skipped = 0
            while parent not in shown and (older := self.parents(parent)):
                parent, skipped = older[0], skipped + 1
            if parent in shown:
                links.setdefault(parent, skipped)
        return list(links.items())

    def parents(self, number: int) -> list[int]:
        parents = self.rows[number].parents.strip("[]").split(",")  # quicker than json.loads
        return [
            p for p in map(int, filter(str.isdecimal, parents)) if p < number and p in self.rows
        ]

    def _ancestors(self, numbers: Sequence[int]) -> Iterator[int]:
        """Nearest first."""
        seen, queue = set(numbers), deque(numbers)
        while queue:
            for parent in self.parents(queue.popleft()):
                if parent not in seen:
                    seen.add(parent)
                    queue.append(parent)
                    yield parent


def _merit(row: CandidateRow) -> Merit:
    """As far as a row tells it, which is only whether all the examples are right."""
    return Merit(exact_pairs=row.fits, complete=row.fits, fitness=row.fitness)
