"""The private local OpenSearch node, installed and started on first use."""

from sumlens.node.folders import Folders
from sumlens.node.releases import check_running_version
from sumlens.node.state import Status, read_state, status

__all__ = ["Status", "ensure_running", "status", "stop", "with_secret"]


def ensure_running() -> str:
    """Return the node's URL once its indexes are usable, installing and starting it if needed.

    The URL holds the node's secret as its password. `status().url` is the one to show.
    """
    folders = Folders.current()
    state = read_state(folders)
    if state is None or not state.is_serving():
        # Imported here because nearly every command finds the node running.
        from sumlens.node import lifecycle

        state = lifecycle.start(folders)
    check_running_version(state.version)
    return state.url_with_secret


def with_secret(url: str) -> str:
    """Add the secret to the running node's URL. Any other URL is returned as it is."""
    state = read_state(Folders.current())
    if state and state.url == url.rstrip("/") and state.is_serving():
        return state.url_with_secret
    return url


def stop() -> bool:
    """Shut the node down and wait for it to end. Return whether it was running."""
    from sumlens.node import lifecycle

    return lifecycle.stop(Folders.current())
