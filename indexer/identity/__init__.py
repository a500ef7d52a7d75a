"""Which document a row or a file is, from one run to the next."""
