"""The articles' questions on tic-tac-toe: random fills, the cat's game, and games in disguise."""
