"""Query DSL, made from what users ask."""
