"""Remember any number of keys in bounded memory."""

import sqlite3
from functools import cached_property
from weakref import finalize


class Seen:
    @cached_property
    def _database(self) -> sqlite3.Connection:
        # With no name, SQLite spills to a temporary file that it removes itself.
        database = sqlite3.connect("", check_same_thread=False)
        database.execute("CREATE TABLE seen (key TEXT PRIMARY KEY, repeats INT) WITHOUT ROWID")
        finalize(self, database.close)
        return database

    def __contains__(self, key: str) -> bool:
        return self.count(key) > 0

    def count(self, key: str) -> int:
        found = self._database.execute("SELECT repeats FROM seen WHERE key = ?", (key,)).fetchone()
        return found[0] + 1 if found else 0

    def add(self, key: str) -> int:
        """How often the key was added before."""
        repeats: int = self._database.execute(
            "INSERT INTO seen VALUES (?, 0) ON CONFLICT DO UPDATE SET repeats = repeats + 1 "
            "RETURNING repeats",
            (key,),
        ).fetchone()[0]
        return repeats
