"""The compiled form of each variant."""
