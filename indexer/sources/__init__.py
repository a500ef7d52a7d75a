"""Find what the user named, open it as a stream of bytes, and tell its format."""
