"""Ways to choose a move, and the contest in which players meet."""
