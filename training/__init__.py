"""Train the taggers. See docs/tagger.md."""
