"""A task's journal: model replies, and all else that a resume could not compute again."""

import json
from collections.abc import Sequence

from arcfast.runs.storage.database import Database
from arcfast.runs.storage.records import pack_candidates, to_json
from arcfast.runs.storage.store import forget_candidates, insert_candidates
from arcfast.solver.candidate import Candidate
from arcfast.solver.protocols import Entry
from arcfast.solver.runner import ALL_UNUSABLE

# A model's text can hold lone surrogates, and a replay must see it exactly as it was.
_EXACT = ("utf-8", "surrogatepass")
ENTRY_COLUMNS = "CAST(kind AS BLOB), CAST(request AS BLOB), CAST(reply AS BLOB)"


def decode_entry(columns: Sequence[bytes]) -> Entry:
    return Entry(*(column.decode(*_EXACT) for column in columns))


class TaskJournal:
    def __init__(self, database: Database, task_id: str) -> None:
        self._database, self._task = database, task_id

    def read(self, key: str) -> Entry | None:
        rows = self._database.query(
            f"SELECT {ENTRY_COLUMNS} FROM journal WHERE task = ? AND key = ?", self._task, key
        )
        return decode_entry(tuple(rows[0])) if rows else None

    def write(self, key: str, entry: Entry) -> None:
        with self._database.transaction(paid_for=entry.kind == "reply") as sql:
            sql.execute(
                "INSERT OR REPLACE INTO journal VALUES (?, ?, ?, CAST(? AS TEXT), CAST(? AS TEXT))",
                (
                    self._task,
                    key,
                    entry.kind,
                    entry.request.encode(*_EXACT),
                    entry.reply.encode(*_EXACT),
                ),
            )

    def keep(self, candidates: Sequence[Candidate]) -> None:
        last = self._database.value("SELECT max(id) FROM candidates WHERE task = ?", self._task)
        batch = pack_candidates([c for c in candidates if last is None or c.id > last])
        with self._database.transaction() as sql:
            insert_candidates(sql, self._task, batch)

    def carried(self) -> list[str]:
        """The programs that the journal's first step began from."""
        return list(
            json.loads(self._database.value("SELECT start FROM tasks WHERE id = ?", self._task))
        )

    def had_no_usable_reply(self) -> bool:
        """Whether the last try ended for that reason, so that a replay could only fail again."""
        detail = self._database.value("SELECT detail FROM results WHERE task = ?", self._task)
        return str(detail).startswith(ALL_UNUSABLE)

    def restart(self, *, carry: bool) -> None:
        """Begins a new journal; with `carry`, from the stored candidates.

        The old conversations were paid for, so they stay, under keys that no replay asks for.
        """
        rows = self._database.query(
            "SELECT source FROM candidates WHERE task = ? AND ? ORDER BY id", self._task, carry
        )
        start = list(dict.fromkeys([*self.carried(), *(source for (source,) in rows)]))
        with self._database.transaction() as sql:
            sql.execute("UPDATE tasks SET start = ? WHERE id = ?", (to_json(start), self._task))
            sql.execute(
                "DELETE FROM journal WHERE task = ? AND kind NOT IN ('reply', 'cell')",
                (self._task,),
            )
            last = self._database.value("SELECT max(rowid) FROM journal WHERE task = ?", self._task)
            sql.execute(
                "UPDATE journal SET key = ? || key WHERE task = ? AND key NOT LIKE 'old%'",
                (f"old{last}:", self._task),
            )
            # The attempts stand until the next result, but ids and counts start again.
            sql.execute(
                "UPDATE results SET authors = '[]', chosen = '[]', paths = '[]',"
                " detail = '', calls = 0, evaluations = 0 WHERE task = ?",
                (self._task,),
            )
            forget_candidates(sql, self._task)
