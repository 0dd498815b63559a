"""Harary's animals: which polyominoes first can force."""
