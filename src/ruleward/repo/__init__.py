"""All reading of the repository: snapshots, history, the cache, config and the lock."""
