"""Running any seeded job in shards: in parallel, resumably, and with the same result every time."""
