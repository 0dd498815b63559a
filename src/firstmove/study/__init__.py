"""From config.yaml to stored results: reading it, planning, shards, and the store."""
