"""Python's values, and what can be done with them, written on machine words. See `words.py`."""
