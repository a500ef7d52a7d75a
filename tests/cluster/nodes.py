"""Real nodes to break. As a script, it runs a command against two of them."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

from sumlens import node
from sumlens.node import settings
from sumlens.store.client.cluster import Cluster


class Node:
    def __init__(self, home, **config):
        self._environment = {"SUMLENS_HOME": str(home), "SUMLENS_NODE_HEAP": "1g"}
        self._config = config

    def start(self):
        write_config = settings.write_config

        def write_changed(folders, last_port):
            write_config(folders, last_port)
            path = folders.config / "opensearch.yml"
            path.write_text(json.dumps(json.loads(path.read_text()) | self._config))

        with (
            patch.dict(os.environ, self._environment),
            patch.object(settings, "write_config", write_changed),
        ):
            self.url = node.ensure_running()
            self._process = psutil.Process(node.status().pid)
        return self

    def kill(self):
        self._process.kill()
        psutil.wait_procs([self._process], timeout=2)

    def close(self):
        with patch.dict(os.environ, self._environment):
            node.stop()


def wait_for(url, **condition):
    with closing(Cluster(url)) as cluster:
        query = "&".join(f"wait_for_{name}={value}" for name, value in condition.items())
        cluster.request("GET", f"/_cluster/health?{query}&timeout=90s")


@contextmanager
def two_nodes(folder):
    """The first manages the cluster, so the second can be lost."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    joined = {"discovery.type": "zen", "discovery.seed_hosts": [f"127.0.0.1:{port}"]}
    manager = {
        "node.name": "one",
        "node.attr.zone": "a",
        "transport.port": str(port),
        "cluster.initial_cluster_manager_nodes": ["one"],
    }
    with ExitStack() as stack:
        one = stack.enter_context(closing(Node(folder / "one", **joined, **manager))).start()
        data_only = {"node.name": "two", "node.attr.zone": "b", "node.roles": ["data", "ingest"]}
        two = stack.enter_context(closing(Node(folder / "two", **joined, **data_only))).start()
        wait_for(one.url, nodes=2)
        yield one, two


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, two_nodes(Path(scratch)) as (first, _):
        environment = os.environ | {"SUMLENS_OPENSEARCH_URL": first.url}
        sys.exit(subprocess.run(sys.argv[1:], env=environment, check=False).returncode)
