"""Fetch the URLs that the user named."""
