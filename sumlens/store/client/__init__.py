"""Requests to OpenSearch."""
