"""Players of the tic-tac-toe family: their settings, and the kernels that choose their moves."""
