"""Where the node keeps its files."""

from pathlib import Path

from sumlens.home import home


class Folders:
    """One node's files. The JVM may write in `writable` and nowhere else under `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.data = root / "data"
        self.logs = root / "logs"
        self.config = root / "config"
        self.temp = root / "tmp"
        self.writable = self.data, self.logs, self.config, self.temp
        self.log = self.logs / "opensearch.log"
        self.ports = self.logs / "http.ports"  # written by OpenSearch once it listens
        self.console = root / "console.log"  # the JVM's output and errors, since the last start
        self.state = root / "state.json"
        self.netrc = root / "netrc"  # the secret, as curl and other HTTP clients read it
        self.data_version = root / "data-version"  # the newest OpenSearch that has opened `data`
        self.lock = root / "lock"

    @classmethod
    def current(cls) -> "Folders":
        return cls(home() / "node")
