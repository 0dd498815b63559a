"""Games in which a seat sees only part of the position: hidden cards, and moves made at once."""
