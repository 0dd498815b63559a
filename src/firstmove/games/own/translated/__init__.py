"""A user's rules as machine code: what is asked of them, and the engine that they make."""
