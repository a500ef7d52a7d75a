"""Spawns, finds and ends the node's process."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from sumlens.errors import Unavailable
from sumlens.home import write_private
from sumlens.node import launcher
from sumlens.node.folders import Folders
from sumlens.node.install import JAVA_ENVIRONMENT, Install
from sumlens.node.notices import notice
from sumlens.node.state import State

STOP_SECONDS = 90
QUOTED_LINES = 8


def clear_last_run(folders: Folders) -> None:
    """Make the node's folders, with nothing left of the last run but data and logs."""
    for folder in (folders.config, folders.temp):
        if folder.exists():
            shutil.rmtree(folder)
    for folder in folders.writable:
        folder.mkdir(mode=0o700, exist_ok=True)
    folders.ports.unlink(missing_ok=True)
    write_private(folders.console, "")


def spawn(command: list[str], install: Install, folders: Folders) -> int:
    """Start the JVM, detached from this command, and return its pid."""
    if os.geteuid() == 0:
        _hand_over(folders)
    job = {
        "command": command,
        "needed": [str(install.prefix), str(folders.root)],
        "writable": [str(folder) for folder in folders.writable],
        "cwd": str(folders.logs),  # where a crashing JVM leaves its report
        "environment": JAVA_ENVIRONMENT,
    }
    with folders.console.open("ab") as console:
        launched = subprocess.run(
            [sys.executable, "-I", "-S", launcher.__file__],
            input=json.dumps(job).encode(),
            stdout=subprocess.PIPE,
            stderr=console,
        )
    if launched.returncode != 0:
        raise failed_start(folders)
    outcome = json.loads(launched.stdout)
    if outcome["warning"]:
        notice(outcome["warning"])
    return int(outcome["pid"])


def _hand_over(folders: Folders) -> None:
    """Give the node's account its folders, and passage through the one above them."""
    user, group = launcher.node_account()
    folders.root.chmod(0o711)
    for folder in folders.writable:
        if folder.stat().st_uid != user:
            for path in [*folder.rglob("*"), folder.resolve()]:
                os.chown(path, user, group, follow_symlinks=False)


def failed_start(folders: Folders) -> Unavailable:
    """The error for a node that died, quoting its last words without the stack frames."""
    lines = folders.console.read_text(errors="replace").splitlines()
    noise = ("\t", "  ", "WARNING:", "Traceback", "For complete error details")
    telling = list(dict.fromkeys(line for line in lines if line and not line.startswith(noise)))
    quoted = "".join(f"\n  {line[:400]}" for line in telling[-QUOTED_LINES:])
    return Unavailable(
        "The local OpenSearch node ended while starting"
        + (f":{quoted}\n" if quoted else ", with no message; it may have run out of memory."),
        f"Correct that and try again. The full logs are {folders.console} and {folders.log}.",
    )


def find(state: State) -> psutil.Process | None:
    """The process that carries the state's marker, even if its pid was never recorded."""
    if state.is_alive():
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(state.pid)
    for candidate in psutil.process_iter(["cmdline"]):
        if state.marker in (candidate.info["cmdline"] or ()):
            return candidate
    return None


def has_ended(node: psutil.Process) -> bool:
    try:
        # A container's first process may never reap the orphan.
        return not node.is_running() or node.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def end(node: psutil.Process) -> None:
    """Ask the node to shut down, and wait. psutil will not signal a pid that has been reused."""
    with suppress(psutil.NoSuchProcess):
        node.terminate()
        if not _ends_within(node, STOP_SECONDS):
            notice(f"The node did not stop within {STOP_SECONDS} s; killing it.")
            node.kill()
            if not _ends_within(node, 10):
                raise Unavailable(
                    f"The local node (pid {node.pid}) does not end, even when killed.",
                    "Check the disk that holds SUMLENS_HOME.",
                )


def _ends_within(node: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not has_ended(node) and time.monotonic() < deadline:
        time.sleep(0.05)
    return has_ended(node)
