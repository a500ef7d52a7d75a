"""Text to sentences, tokens, tags and shingles."""
