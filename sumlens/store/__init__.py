"""Collections in OpenSearch, and the subsets that methods describe."""
