"""Choose the OpenSearch to use: the one in the environment, or else the local node."""

import os
from functools import cache

from sumlens import node
from sumlens.store.client.cluster import Cluster

_cluster_at = cache(Cluster)


def connect() -> Cluster:
    url = os.environ.get("SUMLENS_OPENSEARCH_URL")
    return _cluster_at(node.with_secret(url) if url else node.ensure_running())
