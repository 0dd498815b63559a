"""Experiments on any game: their parameters, shards and tables, and how results are told."""
