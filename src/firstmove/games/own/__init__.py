"""Games that users write in plain Python."""
