"""Reads Python, and writes LLVM's language. `program.py` is the place to start."""
