"""What is said of games in which a seat sees only part of the position."""
