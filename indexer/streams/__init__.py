"""A source of bytes, where it lies, and how it becomes text."""
