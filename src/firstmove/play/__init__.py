"""Games for a person to play or explore, a move at a time and within a budget."""
