"""Waits for a starting node to listen and to recover its indexes."""

import time

import psutil
import urllib3

from sumlens.errors import Unavailable
from sumlens.node.folders import Folders
from sumlens.node.process import failed_start, has_ended
from sumlens.node.state import USER

START_SECONDS = 600
# A shard waits briefly between the steps of its recovery, so one idle look proves nothing.
IDLE_LOOKS = 5
_HEALTH = "/_cluster/health?wait_for_status=yellow&timeout=1s&level=indices"


def wait_until_recovered(
    node: psutil.Process, folders: Folders, secret: str
) -> tuple[int, list[str]]:
    """Return the HTTP port, and the indexes that OpenSearch has given up recovering."""
    deadline = time.monotonic() + START_SECONDS
    headers = urllib3.make_headers(basic_auth=f"{USER}:{secret}")
    idle_looks = 0
    while time.monotonic() < deadline:
        if has_ended(node):
            raise failed_start(folders)
        try:
            port = int(folders.ports.read_text().split()[0].rpartition(":")[2])
            # urllib3, unlike urllib, ignores proxy variables.
            with urllib3.HTTPConnectionPool("127.0.0.1", port, timeout=10, retries=False) as pool:
                health = pool.request("GET", _HEALTH, headers=headers).json()
            if health["status"] != "red":
                return port, []
        except (OSError, urllib3.exceptions.HTTPError, ValueError, LookupError):
            time.sleep(0.05)
            continue
        red = sorted(name for name, index in health["indices"].items() if index["status"] == "red")
        busy = ("initializing_shards", "number_of_pending_tasks", "number_of_in_flight_fetch")
        idle_looks = idle_looks + 1 if red and not any(health[key] for key in busy) else 0
        if idle_looks == IDLE_LOOKS:
            return port, red
    raise Unavailable(
        f"The local node is not ready after {START_SECONDS} s.",
        f"Read {folders.log}; then try again to wait longer, or run `sumlens node stop`.",
    )
