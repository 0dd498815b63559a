"""Stand-ins for Python's built-ins and standard library, in ordinary Python. See `registry.py`."""
