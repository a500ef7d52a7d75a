"""Read sources, turn them into documents, and write those to a collection."""
