"""Collections in OpenSearch, and the subsets that views describe."""
