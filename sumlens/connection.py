"""Choose the OpenSearch to use: the one in the environment, or else the local node."""

import os
from functools import cache

from sumlens import node
from sumlens.store.cluster import Cluster

_cluster_at = cache(Cluster)


def connect() -> Cluster:
    return _cluster_at(os.environ.get("SUMLENS_OPENSEARCH_URL") or node.ensure_running())
