"""Lists and counts that come straight from a collection's index, with no sample."""
