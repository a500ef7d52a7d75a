"""Where the node keeps its files."""

from dataclasses import dataclass
from pathlib import Path

from sumlens.home import home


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
    def netrc(self) -> Path:
        """The secret, in the form that curl and other HTTP clients read."""
        return self.root / "netrc"

    @property
    def data_version(self) -> Path:
        """Names the newest OpenSearch that has opened `data`."""
        return self.root / "data-version"

    @property
    def lock(self) -> Path:
        return self.root / "lock"
