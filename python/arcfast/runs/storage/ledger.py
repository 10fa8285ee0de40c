"""The spend meter's charges, kept in the run's file."""

from arcfast.models import Totals, Usage
from arcfast.runs.storage.database import Database
from arcfast.runs.storage.records import SPEND_COLUMNS


class StoredLedger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.last_reserved: float | None = None

    def totals(self) -> Totals:
        return Totals(*self._database.query(f"SELECT {SPEND_COLUMNS} FROM charges")[0])

    def reserve(self, task: str, model: str, dollars: float) -> int:
        self.last_reserved = dollars
        with self._database.transaction(paid_for=dollars > 0) as sql:
            insert = "INSERT INTO charges (task, model, dollars) VALUES (?, ?, ?)"
            return sql.execute(insert, (task, model, dollars)).lastrowid or 0

    def settle(self, charge: int, usage: Usage, dollars: float) -> None:
        with self._database.transaction() as sql:
            sql.execute(
                "UPDATE charges SET settled = 1, dollars = ?, input_tokens = ?, output_tokens = ?"
                " WHERE id = ?",
                (dollars, usage.input, usage.output, charge),
            )
