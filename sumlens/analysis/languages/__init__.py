"""Which language a text is in, and each language's word lists."""
