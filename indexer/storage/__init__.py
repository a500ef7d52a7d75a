"""Where a run's documents go: analysed into a collection, or kept in memory."""
