"""One module a format. Each turns a stream of bytes into items."""
