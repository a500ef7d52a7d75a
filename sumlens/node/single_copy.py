"""Spares the local node the recovery data that only a second node could use.

OpenSearch keeps each request whose `_source` is filtered, to replay it to a new copy of the shard.
That nearly doubles a new collection's size. After a crash, a node replays its translog instead.
"""

import urllib3

from sumlens.errors import Unavailable
from sumlens.node.folders import Folders
from sumlens.node.settings import NODE_NAME
from sumlens.node.state import USER

# Of the older kind, since a composable template's `_source` gives way to the index's own.
_TEMPLATE = {
    "index_patterns": ["sumlens-*"],
    "mappings": {"_source": {"recovery_source_enabled": False}},
    # Should the data be moved to a cluster, no copy is made: it could lack the derived fields.
    "settings": {"routing.allocation.require._name": NODE_NAME},
}


def drop_recovery_source(folders: Folders, port: int, secret: str) -> None:
    """For the indexes made from now on, and only if no other node can join this one."""
    headers = urllib3.make_headers(basic_auth=f"{USER}:{secret}")
    try:
        with urllib3.HTTPConnectionPool("127.0.0.1", port, timeout=60, headers=headers) as pool:
            (node,) = pool.request("GET", "/_nodes/_local/settings").json()["nodes"].values()
            if node["settings"]["discovery"]["type"] == "single-node":
                # Any answer will do: a full disk refuses it, and the node is needed to free space.
                pool.request("PUT", "/_template/sumlens-single-copy", json=_TEMPLATE)
    except urllib3.exceptions.HTTPError:
        raise Unavailable(
            "The local node started, but has stopped answering.", f"Read {folders.log}."
        ) from None
