"""Count any number of keys in bounded memory."""

import sqlite3
from weakref import finalize

_IN_MEMORY = 100_000


class Seen:
    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._older: sqlite3.Connection | None = None

    def __contains__(self, key: str) -> bool:
        return self.count(key) > 0

    def count(self, key: str) -> int:
        if key in self._recent or self._older is None:
            return self._recent.get(key, 0)
        found = self._older.execute("SELECT times FROM seen WHERE key = ?", (key,)).fetchone()
        return found[0] if found else 0

    def add(self, key: str) -> int:
        """How often the key was added before."""
        times = self.count(key)
        self._recent[key] = times + 1
        if len(self._recent) >= _IN_MEMORY:
            self._spill()
        return times

    def _spill(self) -> None:
        if self._older is None:
            # With no name, SQLite uses a temporary file that it removes itself.
            self._older = sqlite3.connect("", check_same_thread=False)
            self._older.execute("CREATE TABLE seen (key TEXT PRIMARY KEY, times INT) WITHOUT ROWID")
            finalize(self, self._older.close)
        self._older.executemany("REPLACE INTO seen VALUES (?, ?)", sorted(self._recent.items()))
        self._recent.clear()
