"""The record of the last start, and the test of whether its process still runs."""

import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

import msgspec

from sumlens.home import write_private
from sumlens.node.folders import Folders

USER = "sumlens"  # the node's secret is this user's password, in HTTP's Basic scheme


@dataclass(frozen=True)
class State:
    # A JVM argument unique to one start. A pid alone may have passed to another process.
    marker: str
    version: str
    pid: int = 0
    port: int = 0
    ready: bool = False
    secret: str = field(default="", repr=False)  # none if the node was started without a lock

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def url_with_secret(self) -> str:
        return self.url.replace("//", f"//{USER}:{self.secret}@")

    def is_alive(self) -> bool:
        return self.pid > 0 and self.marker in _arguments(self.pid)

    def is_serving(self) -> bool:
        return self.ready and bool(self.secret) and self.is_alive()


@dataclass(frozen=True)
class Status:
    """`url` is None while a running node starts or stops; `version` is that of the last start."""

    running: bool
    url: str | None
    pid: int | None
    version: str | None
    data_folder: str
    log_file: str


def status() -> Status:
    """Describe the node without changing anything."""
    folders = Folders.current()
    state = read_state(folders)
    live = state if state and state.is_alive() else None
    return Status(
        running=live is not None,
        url=live.url if live and live.ready else None,
        pid=live.pid if live else None,
        version=state.version if state else None,
        data_folder=str(folders.data),
        log_file=str(folders.log),
    )


def read_state(folders: Folders) -> State | None:
    """Return None if the record is missing, damaged, or was copied here from another home."""
    try:
        fields = json.loads(folders.state.read_bytes())
        return msgspec.convert(fields, State) if fields["root"] == str(folders.root) else None
    except (OSError, ValueError, TypeError, KeyError, msgspec.ValidationError):
        return None


def write_state(folders: Folders, state: State) -> State:
    write_private(folders.state, json.dumps({"root": str(folders.root), **asdict(state)}))
    return state


def _arguments(pid: int) -> list[str]:
    if sys.platform == "linux":
        # Importing psutil would cost more than the rest of the check for a running node.
        try:
            return Path(f"/proc/{pid}/cmdline").read_text(errors="replace").split("\0")
        except OSError:
            return []

    import psutil

    try:
        return psutil.Process(pid).cmdline()
    except psutil.Error:
        return []
