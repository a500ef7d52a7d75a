"""Where the node keeps its files."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder that holds Sumlens's data. It may not exist yet."""
    chosen = os.environ.get("SUMLENS_HOME")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_data_path("sumlens")
    ).resolve()


def cache() -> Path:
    """The folder of downloads, which all homes share."""
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (
        chosen / "sumlens" if chosen.is_absolute() else platformdirs.user_cache_path("sumlens")
    ).resolve()


@dataclass(frozen=True)
class Folders:
    """One node's files. The JVM may write in `writable` and nowhere else under `root`."""

    root: Path

    @classmethod
    def current(cls) -> "Folders":
        return cls(home() / "node")

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def config(self) -> Path:
        return self.root / "config"

    @property
    def temp(self) -> Path:
        return self.root / "tmp"

    @property
    def writable(self) -> tuple[Path, ...]:
        return self.data, self.logs, self.config, self.temp

    @property
    def log(self) -> Path:
        return self.logs / "opensearch.log"

    @property
    def ports(self) -> Path:
        """Written by OpenSearch once it listens."""
        return self.logs / "http.ports"

    @property
    def console(self) -> Path:
        """The JVM's own output and OpenSearch's errors, since the last start."""
        return self.root / "console.log"

    @property
    def state(self) -> Path:
        return self.root / "state.json"

    @property
    def data_version(self) -> Path:
        """Names the newest OpenSearch that has opened `data`."""
        return self.root / "data-version"

    @property
    def lock(self) -> Path:
        return self.root / "lock"


def write_private(path: Path, text: str) -> None:
    """Replace a file at once with one that only its owner can read."""
    draft = path.with_name(path.name + ".new")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
