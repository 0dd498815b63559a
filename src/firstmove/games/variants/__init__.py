"""The rules of games whose moves do more than mark one cell of a fixed board."""
