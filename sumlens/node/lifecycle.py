"""Starting and stopping, one command at a time."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import psutil

from sumlens.errors import Unavailable
from sumlens.home import write_private
from sumlens.node import plugin, process, settings
from sumlens.node.folders import Folders
from sumlens.node.health import wait_until_recovered
from sumlens.node.install import ensure_installed
from sumlens.node.notices import exclusively, notice
from sumlens.node.releases import choose_version
from sumlens.node.single_copy import drop_recovery_source
from sumlens.node.state import State, read_state, write_state


def start(folders: Folders) -> State:
    """Start the node, or finish a start that another command began."""
    with _in_charge(folders):
        state = read_state(folders)
        if state and state.is_serving():
            return state
        node = process.find(state) if state else None
        if state and node and not state.secret:
            notice("Restarting the local node to lock it against other users. Its data is kept.")
            process.end(node)
            node = None
        if state is None or node is None:
            state, node = _launch(folders, state)
        port, lost = wait_until_recovered(node, folders, state.secret)
        drop_recovery_source(folders, port, state.secret)
        state = write_state(folders, replace(state, pid=node.pid, port=port, ready=True))
    if lost:
        # Raised once, with the node left ready: deleting a broken index needs a node.
        raise Unavailable(
            f"The local node started, but could not recover {', '.join(lost)}; see {folders.log}.",
            "Delete those collections and index them again. The others work.",
        )
    return state


def stop(folders: Folders) -> bool:
    if not folders.root.exists():
        return False
    with _in_charge(folders):
        state = read_state(folders)
        node = process.find(state) if state else None
        if state is None or node is None:
            return False
        # From here, other commands wait for the lock instead of using a node that is closing.
        write_state(folders, replace(state, ready=False))
        process.end(node)
        return True


def _launch(folders: Folders, last: State | None) -> tuple[State, psutil.Process]:
    # Both are kept, so that a running service finds the node again after a restart.
    last_port = last.port if last else 0
    secret = (last and last.secret) or secrets.token_hex(32)
    version = choose_version(folders)
    heap = settings.heap_megabytes()
    install = ensure_installed(version)
    opensearch_home = plugin.locked_home(install)
    notice(f"Starting OpenSearch {version}. It keeps running until `sumlens node stop`.")
    process.clear_last_run(folders)
    settings.write_config(folders, last_port)
    settings.write_secret(folders, secret)
    write_private(folders.data_version, version)
    # Recorded before the spawn, so that the node is found even if this command is killed.
    marker = f"-Dsumlens.node={secrets.token_hex(16)}"
    state = write_state(folders, State(marker, version, port=last_port, secret=secret))
    command = settings.java_command(install, opensearch_home, folders, heap, marker)
    pid = process.spawn(command, install, folders)
    try:
        return write_state(folders, replace(state, pid=pid)), psutil.Process(pid)
    except psutil.NoSuchProcess:
        raise process.failed_start(folders) from None


@contextmanager
def _in_charge(folders: Folders) -> Iterator[None]:
    try:
        folders.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with exclusively(folders.lock, "starting or stopping the local node"):
            yield
    except (OSError, psutil.AccessDenied) as error:
        raise Unavailable(
            f"The local node cannot be managed: {error}.",
            "Check that SUMLENS_HOME and the cache folder are folders of yours with free space.",
        ) from error
