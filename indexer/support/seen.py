"""Keep any number of keys in bounded memory."""

import sqlite3
from collections.abc import Iterator
from weakref import finalize

_IN_MEMORY = 100_000


class DiskMap:
    """Strings by string. Past a limit, they go to a temporary file."""

    def __init__(self) -> None:
        self._recent: dict[str, str] = {}
        self._older: sqlite3.Connection | None = None

    def __bool__(self) -> bool:
        return bool(self._recent or self._older)

    def get(self, key: str) -> str | None:
        if key in self._recent or self._older is None:
            return self._recent.get(key)
        found = self._older.execute("SELECT value FROM map WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None

    def __setitem__(self, key: str, value: str) -> None:
        self._recent[key] = value
        if len(self._recent) >= _IN_MEMORY:
            self._spill()

    def items(self) -> Iterator[tuple[str, str]]:
        """In the order of the keys."""
        if self._older is None:
            return iter(sorted(self._recent.items()))
        return self._spill().execute("SELECT key, value FROM map ORDER BY key")

    def _spill(self) -> sqlite3.Connection:
        if self._older is None:
            # With no name, SQLite uses a temporary file that it removes itself.
            self._older = sqlite3.connect("", check_same_thread=False)
            self._older.execute("CREATE TABLE map (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")
            finalize(self, self._older.close)
        self._older.executemany("REPLACE INTO map VALUES (?, ?)", sorted(self._recent.items()))
        self._recent.clear()
        return self._older


class Seen:
    """Counts keys."""

    def __init__(self) -> None:
        self._counts = DiskMap()

    def __contains__(self, key: str) -> bool:
        return self.count(key) > 0

    def count(self, key: str) -> int:
        return int(self._counts.get(key) or 0)

    def add(self, key: str) -> int:
        """How often the key was added before."""
        times = self.count(key)
        self._counts[key] = str(times + 1)
        return times
