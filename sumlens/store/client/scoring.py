"""Relevance that does not depend on how documents are spread over shards."""

from typing import Any

from sumlens.store.client.cluster import Cluster


class ScoringCluster(Cluster):
    """The same connections, whose searches first gather the word counts of all shards.

    OpenSearch skips that step where there is one shard.
    """

    def __init__(self, cluster: Cluster) -> None:
        vars(self).update(vars(cluster))

    def request(self, method: str, path: str, *arguments: Any, **params: Any) -> Any:
        if path.endswith(("/_search", "/_msearch")):
            params["search_type"] = "dfs_query_then_fetch"
        return super().request(method, path, *arguments, **params)
