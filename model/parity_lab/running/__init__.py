"""Running the engine: the cache, the workers and the results table."""
